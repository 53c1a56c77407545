import { Fragment, type ReactNode } from "react";
import { printJson } from "@/lib/manifest/json-text";
import type { Plan, Verdict } from "@/lib/plan/types";
import styles from "./diff-view.module.css";

const INSTEAD: Partial<Record<Verdict, string>> = {
  create: "the whole object is sent.",
  recreate: "the object is deleted, and the new one is sent whole.",
  delete: "the object is deleted.",
};

/** The JSON Patch, one operation a line. */
export function PatchView({ plan: { verdict, patch } }: { plan: Plan }): ReactNode {
  if (verdict !== "update") {
    return <p className={styles.noPatch}>There is no patch: {INSTEAD[verdict] ?? "nothing is written."}</p>;
  }
  return (
    <pre className={styles.patch} role="group" aria-label="JSON Patch" tabIndex={0}>
      {"[\n"}
      {patch.map((operation, index) => (
        <Fragment key={index}>
          {`  { "op": "${operation.op}", "path": `}
          <b>{printJson(operation.path)}</b>
          {"value" in operation && `, "value": ${printJson(operation.value, 2).replaceAll("\n", "\n  ")}`}
          {index < patch.length - 1 ? " },\n" : " }\n"}
        </Fragment>
      ))}
      {"]"}
    </pre>
  );
}
