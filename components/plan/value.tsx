import { Lock } from "lucide-react";
import type { ReactNode } from "react";
import type { Json } from "@/lib/manifest/json";
import { printJson } from "@/lib/manifest/json-text";
import { MASKED, MASKED_CHANGED } from "@/lib/manifest/secret";
import { visible } from "@/lib/text/visible";
import styles from "./value.module.css";

const MASKS = new Map<Json, string>([
  [MASKED, "masked"],
  [MASKED_CHANGED, "masked, changed"],
]);
const EMPTIES = new Map([
  ['""', " empty string"],
  ["[]", " empty list"],
  ["{}", " empty map"],
]);
const MAX_LENGTH = 160;

/** A preview; the diff has the whole value. Strings keep their quotes, so that "80" is not 80 and "null" is not null. */
export function Value({ value }: { value: Json | undefined }): ReactNode {
  if (value === undefined) return <span className={styles.absent}>absent</span>;
  if (value === null) return <code className={styles.null}>null</code>;

  const mask = MASKS.get(value);
  if (mask) {
    return (
      <span className={styles.masked}>
        <Lock />
        {mask}
      </span>
    );
  }

  const text = visible(printJson(value, 1).replace(/\n */g, " "));
  return (
    <span className={styles.value}>
      <code>{text.length > MAX_LENGTH ? `${text.slice(0, MAX_LENGTH)}…` : text}</code>
      {EMPTIES.get(text)}
    </span>
  );
}
