import type { ReactNode } from "react";
import { QueryLink } from "@/components/ui/query-link";
import styles from "./list.module.css";

export function ListPage({
  title,
  tools,
  children,
}: {
  title: string;
  tools?: ReactNode;
  children: ReactNode;
}): ReactNode {
  return (
    <div className={styles.page}>
      <div className={styles.heading}>
        <h1>{title}</h1>
        <div>{tools}</div>
      </div>
      {children}
    </div>
  );
}

export function Toolbar({ children }: { children: ReactNode }): ReactNode {
  return <div className={styles.toolbar}>{children}</div>;
}

interface Tab {
  label: string;
  href: string;
  count?: number;
  current: boolean;
}

export function Tabs({ label, tabs }: { label: string; tabs: Tab[] }): ReactNode {
  return (
    <nav className={styles.tabs} aria-label={label}>
      {tabs.map((tab) => (
        <QueryLink key={tab.label} href={tab.href} aria-current={tab.current}>
          {tab.label} {tab.count !== undefined && <span>{tab.count}</span>}
        </QueryLink>
      ))}
    </nav>
  );
}
