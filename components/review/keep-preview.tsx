import type { ReactNode } from "react";
import { Value } from "@/components/plan/value";
import { ShowMore, useShown } from "@/components/ui/show-more";
import { describeRef } from "@/lib/manifest/identity";
import type { RulePreview } from "@/lib/model/records";
import { hasKeptValue, isHashedValue } from "@/lib/rules/kept-value";
import { listOf, plural } from "@/lib/text/wording";
import styles from "./keep.module.css";

export function KeepPreview({ rule, items, atGate }: RulePreview & { atGate: boolean }): ReactNode {
  const [shown, more] = useShown(items, 3);
  const fields = items.reduce((sum, item) => sum + item.fields.length, 0);
  return (
    <>
      {hasKeptValue(rule) && !isHashedValue(rule.value) && (
        <p>
          The value: <Value value={rule.value ?? undefined} />
        </p>
      )}
      {atGate ? (
        <p>From now on, the gate admits {hasKeptValue(rule) ? "this" : "any"} change to the field with no approval.</p>
      ) : (
        <p>
          <b>
            Silences {plural(fields, "field")} in {plural(items.length, "object")} now.
          </b>{" "}
          {hasKeptValue(rule)
            ? "Another value is drift again, and the rule ends when the manifest changes there."
            : "It also excuses later changes in the cluster. What the manifest changes still comes through."}
        </p>
      )}
      <ul className={styles.silenced} aria-label="Silenced">
        {shown.map(({ object, fields, inSync }) => (
          <li key={object.id}>
            {describeRef(object)} <span>{inSync ? "comes into sync" : "has other changes"}</span>{" "}
            <code>{listOf(fields.map(({ path }) => path))}</code>
          </li>
        ))}
      </ul>
      <ShowMore {...more} what="objects" />
    </>
  );
}
