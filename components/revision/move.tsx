import type { ReactNode } from "react";
import { Value } from "@/components/plan/value";
import { isObject, type Json } from "@/lib/manifest/json";
import { printJson } from "@/lib/manifest/json-text";
import { MASKED, MASKED_CHANGED } from "@/lib/manifest/secret";
import { sharedEnds } from "@/lib/report/group-preview";
import type { Preview } from "@/lib/report/group-schemas";
import styles from "./lines.module.css";

const WORD = /[\w.\ud800-\udfff-]/;
/** Each of these has a look of its own. */
const SPECIAL = new Set([null, "", [], {}, MASKED, MASKED_CHANGED].map((value) => printJson(value)));

/** From one value to another, on one line. What two texts share is written once. */
export function Move({ from, to }: { from: Preview; to: Preview }): ReactNode {
  const [before, after] = [textOf(from), textOf(to)];
  if (before === null || after === null) {
    return (
      <span className={styles.move}>
        <Side preview={from} as="del" /> → <Side preview={to} as="ins" />
      </span>
    );
  }
  let { head, tail } = sharedEnds(before, after);
  // Half a version number reads as another version.
  while (head > 0 && WORD.test(before.charAt(head - 1))) head--;
  while (tail > 0 && WORD.test(before.charAt(before.length - tail))) tail--;
  const [gone, come] = [before, after].map((text) => text.slice(head, text.length - tail));
  return (
    <code className={styles.move}>
      {before.slice(0, head)}
      {gone && <del>{gone}</del>}
      {gone && come && " → "}
      {come && <ins>{come}</ins>}
      {before.slice(before.length - tail)}
    </code>
  );
}

/** Null for anything but plain text. Escaped, so that a change of white space shows. */
function textOf(preview: Preview): string | null {
  if (preview === null) return null;
  if ("excerpt" in preview) return escaped(preview.excerpt);
  const { value } = preview;
  return typeof value === "string" && !isSpecial(value) ? printJson(value) : null;
}

function escaped(text: string): string {
  return text.replaceAll("\n", "↵");
}

function isSpecial(value: Json): boolean {
  return SPECIAL.has(printJson(value));
}

function Side({ preview, as: Mark }: { preview: Preview; as: "del" | "ins" }): ReactNode {
  if (preview === null) return <Value value={undefined} />;
  if ("value" in preview && isSpecial(preview.value)) return <Value value={preview.value} />;
  return (
    <code>
      <Mark>{"value" in preview ? flowOf(preview.value) : escaped(preview.excerpt)}</Mark>
    </code>
  );
}

/** JSON with fewer quotes. */
function flowOf(value: Json): string {
  if (Array.isArray(value)) return `[${value.map(flowOf).join(", ")}]`;
  if (!isObject(value)) return printJson(value);
  const keyOf = (key: string): string => (/^[\w./-]+$/.test(key) ? key : printJson(key));
  const entries = Object.entries(value).map(([key, item]) => `${keyOf(key)}: ${flowOf(item)}`);
  return `{${entries.join(", ")}}`;
}
