import type { ComponentProps, ReactNode } from "react";
import styles from "./select.module.css";

export function Select(props: ComponentProps<"select">): ReactNode {
  return <select {...props} className={styles.select} />;
}
