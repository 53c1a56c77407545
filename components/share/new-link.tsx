import { useMutation } from "@tanstack/react-query";
import { Check, Copy } from "lucide-react";
import type { ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { Input } from "@/components/ui/input";
import styles from "./share.module.css";

export function NewLink({ url }: { url: string }): ReactNode {
  // Browsers keep the clipboard from pages served over plain HTTP, loopback aside.
  const copy = useMutation({ mutationFn: async () => navigator.clipboard.writeText(url) });
  return (
    <div className={styles.link}>
      <Input aria-label="Link" readOnly autoFocus value={url} onFocus={(event) => event.target.select()} />
      <Button aria-live="polite" onClick={() => copy.mutate()}>
        {copy.isSuccess ? <Check /> : <Copy />}
        {copy.isSuccess ? "Copied" : "Copy"}
      </Button>
      <p>
        {copy.isError && "This browser refused to copy it, so select it and copy it yourself. "}
        It is shown only now: Driftgate keeps just its hash.
      </p>
    </div>
  );
}
