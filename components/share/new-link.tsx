import type { ReactNode } from "react";
import { CopyButton } from "@/components/ui/copy-button";
import { Input } from "@/components/ui/input";
import styles from "./share.module.css";

export function NewLink({ url }: { url: string }): ReactNode {
  return (
    <div className={styles.link}>
      <Input aria-label="Link" readOnly autoFocus value={url} onFocus={(event) => event.target.select()} />
      <CopyButton label="Copy" textOf={() => url} />
      <p>It is shown only now: Driftgate keeps just its hash.</p>
    </div>
  );
}
