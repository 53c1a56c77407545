import type { ComponentProps, ReactNode } from "react";
import styles from "./input.module.css";

export function Input(props: ComponentProps<"input">): ReactNode {
  return <input autoComplete="off" {...props} className={styles.input} />;
}

export function CommentInput({ value, onChange }: { value: string; onChange: (text: string) => void }): ReactNode {
  return (
    <Input
      aria-label="Comment"
      placeholder="Comment (optional)"
      maxLength={4000}
      value={value}
      onChange={(event) => onChange(event.target.value)}
    />
  );
}
