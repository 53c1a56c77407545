import type { ReactNode } from "react";
import { Value } from "@/components/plan/value";
import { parsePath } from "@/lib/manifest/field-path";
import { isObject, omit, type Json } from "@/lib/manifest/json";
import { printJson } from "@/lib/manifest/json-text";
import { MASKED, MASKED_CHANGED } from "@/lib/manifest/secret";
import { sharedEnds } from "@/lib/report/group-preview";
import type { Preview } from "@/lib/report/group-schemas";
import { visible } from "@/lib/text/visible";
import styles from "./lines.module.css";

const WORD = /[\w.\ud800-\udfff-]/;
/** Each of these has a look of its own. */
const SPECIAL = new Set([null, "", [], {}, MASKED, MASKED_CHANGED].map((value) => printJson(value)));

/** From one value to another, on one line. What two texts share is written once. */
export function Move({ path, from, to }: { path: string | undefined; from: Preview; to: Preview }): ReactNode {
  const [before, after] = [textOf(from), textOf(to)];
  if (before === null || after === null) {
    return (
      <span className={styles.move}>
        <Side path={path} preview={from} as="del" /> → <Side path={path} preview={to} as="ins" />
      </span>
    );
  }
  let { head, tail } = sharedEnds(before, after);
  // Half a version number reads as another version.
  const inWord = (at: (text: string) => number): boolean =>
    [before, after].some((text) => WORD.test(text.charAt(at(text))));
  if (inWord(() => head)) while (head > 0 && WORD.test(before.charAt(head - 1))) head--;
  if (inWord((text) => text.length - tail - 1)) {
    while (tail > 0 && WORD.test(before.charAt(before.length - tail))) tail--;
  }
  const [gone, come] = [before, after].map((text) => text.slice(head, text.length - tail));
  return (
    <code className={styles.move}>
      {before.slice(0, head)}
      {gone && <del data-alone={!come}>{gone}</del>}
      {gone && come && " → "}
      {come && <ins data-alone={!gone}>{come}</ins>}
      {before.slice(before.length - tail)}
    </code>
  );
}

/** Null for anything but plain text. Escaped, so that a change of white space shows. */
function textOf(preview: Preview): string | null {
  if (preview === null) return null;
  if ("excerpt" in preview) return escaped(preview.excerpt);
  const { value } = preview;
  return typeof value === "string" && !isSpecial(value) ? escaped(value) : null;
}

function escaped(text: string): string {
  return visible(text).replaceAll("\n", "↵").replaceAll("\t", "⇥");
}

function isSpecial(value: Json): boolean {
  return SPECIAL.has(printJson(value));
}

function Side({
  path,
  preview,
  as: Mark,
}: {
  path: string | undefined;
  preview: Preview;
  as: "del" | "ins";
}): ReactNode {
  if (preview === null) return <Value value={undefined} />;
  if ("value" in preview && isSpecial(preview.value)) return <Value value={preview.value} />;
  return (
    <code>
      <Mark>{"value" in preview ? visible(flowOf(withoutKey(preview.value, path))) : escaped(preview.excerpt)}</Mark>
    </code>
  );
}

/** A list item's key is in its path already. */
function withoutKey(value: Json, path: string | undefined): Json {
  const step = path && parsePath(path).at(-1);
  const rest = step && "key" in step && isObject(value) ? omit(value, Object.keys(step.key)) : {};
  return Object.keys(rest).length > 0 ? rest : value;
}

/** JSON with fewer quotes. */
function flowOf(value: Json): string {
  if (Array.isArray(value)) return `[${value.map(flowOf).join(", ")}]`;
  if (!isObject(value)) return printJson(value);
  const keyOf = (key: string): string => (/^[\w./-]+$/.test(key) ? key : printJson(key));
  const entries = Object.entries(value).map(([key, item]) => `${keyOf(key)}: ${flowOf(item)}`);
  return `{${entries.join(", ")}}`;
}
