import { TriangleAlert, type LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import styles from "./notice.module.css";
import type { Tone } from "./tone";

interface Props {
  tone: Tone;
  icon?: LucideIcon;
  title?: ReactNode;
  /** For news that arrives while the page is open. */
  role?: "alert";
  action?: ReactNode;
  children?: ReactNode;
}

export function Notice({ tone, icon: Icon = TriangleAlert, title, role, action, children }: Props): ReactNode {
  return (
    <div className={styles.notice} data-tone={tone} role={role}>
      <Icon />
      <p>
        {title && <strong>{title} </strong>}
        {children} {action && <span className={styles.action}>{action}</span>}
      </p>
    </div>
  );
}

/** Stacks notices, and takes no room when there are none. */
export function Notices({ children }: { children: ReactNode }): ReactNode {
  return <div className={styles.stack}>{children}</div>;
}
