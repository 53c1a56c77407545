import type { ReactNode } from "react";
import styles from "./skeleton.module.css";

export function Skeleton({ label }: { label: string }): ReactNode {
  return (
    <div className={styles.skeleton} role="progressbar" aria-label={label}>
      {[46, 62, 38, 54].map((width) => (
        <span key={width} style={{ width: `${width}%` }} />
      ))}
    </div>
  );
}
