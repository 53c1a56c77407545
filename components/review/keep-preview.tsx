import type { ReactNode } from "react";
import { ShowMore, useShown } from "@/components/ui/show-more";
import { describeRef } from "@/lib/manifest/identity";
import type { RulePreview } from "@/lib/model/records";
import { listOf, plural } from "@/lib/text/wording";
import styles from "./keep.module.css";

export function KeepPreview({ items }: Pick<RulePreview, "items">): ReactNode {
  const [shown, more] = useShown(items, 3);
  const fields = items.reduce((sum, item) => sum + item.fields.length, 0);
  return (
    <>
      <p>
        <b>
          Silences {plural(fields, "field")} in {plural(items.length, "object")} now,
        </b>{" "}
        and later changes that it matches, the manifest&apos;s too.
      </p>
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
