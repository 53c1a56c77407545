import { Fragment, useMemo, type ReactNode } from "react";
import { innerChanges } from "@/components/diff/inner-changes";
import type { Json } from "@/lib/manifest/json";
import { printJson } from "@/lib/manifest/json-text";
import type { Field } from "@/lib/plan/types";
import { sharedEnds } from "@/lib/report/group-preview";
import { visible } from "@/lib/text/visible";
import { plural } from "@/lib/text/wording";
import styles from "./value.module.css";

const MAX_WHOLE_LENGTH = 72;
const MAX_CHANGES = 3;
const MAX_PLACE_LENGTH = 80;
const MAX_CHANGED_LENGTH = 80;
const CONTEXT_LENGTH = 20;

/** Whether a field's two values are of one sort, and too long to compare by eye. */
export function isComparedInside({ observed, desired }: Field): boolean {
  const [from, to] = [observed, desired].map((value) => (value === undefined ? "" : printJson(value)));
  if (!from || !to || from[0] !== to[0] || from === to) return false;
  return [from, to].some((text) => text.length > MAX_WHOLE_LENGTH || text.includes("\\n"));
}

/** The first few places where a long string or an atomic list changes. The diff has them all. */
export function InnerDiff({ field }: { field: Field }): ReactNode {
  const changes = useMemo(() => innerChanges({ observed: field.observed, desired: field.desired }), [field]);
  return (
    <span className={styles.inner}>
      {changes.slice(0, MAX_CHANGES).map(({ where, observed, desired }, index) => (
        <Fragment key={index}>
          {where && <span>{where.length > MAX_PLACE_LENGTH ? `…${where.slice(-MAX_PLACE_LENGTH)}` : where} </span>}
          {observed !== undefined && <Excerpt sign="−" value={observed} other={desired} />}
          {desired !== undefined && <Excerpt sign="+" value={desired} other={observed} />}
        </Fragment>
      ))}
      {changes.length > MAX_CHANGES && <span>and {plural(changes.length - MAX_CHANGES, "more change")}</span>}
    </span>
  );
}

function Excerpt({ sign, value, other }: { sign: "−" | "+"; value: Json; other: Json | undefined }): ReactNode {
  // Quotes are kept only where they tell a string from what it replaces.
  const isText = [value, other ?? ""].every((side) => typeof side === "string");
  const textOf = (side: Json): string =>
    visible(isText && typeof side === "string" ? side : printJson(side)).replaceAll("\t", "⇥");
  const text = textOf(value);
  const { head, tail } = sharedEnds(text, other === undefined ? "" : textOf(other));
  const start = Math.max(head - CONTEXT_LENGTH, 0);
  const changedEnd = Math.min(text.length - tail, head + MAX_CHANGED_LENGTH);
  const end = changedEnd < text.length - tail ? changedEnd : changedEnd + CONTEXT_LENGTH;
  return (
    <code data-tone={sign === "+" ? "green" : "red"}>
      <span>{sign}</span> {start > 0 && "…"}
      {text.slice(start, head)}
      <b>{text.slice(head, changedEnd)}</b>
      {text.slice(changedEnd, end)}
      {end < text.length && "…"}{" "}
    </code>
  );
}
