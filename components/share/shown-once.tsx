import type { ReactNode } from "react";
import { CopyButton } from "@/components/ui/copy-button";
import { Input } from "@/components/ui/input";
import styles from "./share.module.css";

export function ShownOnce({ label, secret }: { label: string; secret: string }): ReactNode {
  return (
    <div className={styles.link}>
      <Input aria-label={label} readOnly autoFocus value={secret} onFocus={(event) => event.target.select()} />
      <CopyButton label="Copy" textOf={() => secret} />
      <p>It is shown only now: Driftgate keeps just its hash.</p>
    </div>
  );
}
