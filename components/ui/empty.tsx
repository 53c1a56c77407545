import type { LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import styles from "./empty.module.css";

interface Props {
  icon: LucideIcon;
  title: string;
  /** `h1` where this is all that the page holds. */
  heading?: "h1" | "h2";
  children?: ReactNode;
}

export function Empty({ icon: Icon, title, heading: Heading = "h2", children }: Props): ReactNode {
  return (
    <div className={styles.empty}>
      <Icon />
      <Heading>{title}</Heading>
      {children}
    </div>
  );
}
