import Link from "next/link";
import type { ReactNode } from "react";
import { Standings } from "@/components/batch/standing";
import { ShowMore, useShown } from "@/components/ui/show-more";
import { describeRef } from "@/lib/manifest/identity";
import type { Group } from "@/lib/report/group-schemas";
import { FieldChanges } from "./field-changes";
import styles from "./groups.module.css";
import { useReading } from "./reading";

/** Each distinct change of a group in full, under the objects that make it. */
export function GroupDetails({ group }: { group: Group }): ReactNode {
  const [shown, more] = useShown(group.variants, 20);
  return (
    <>
      {shown.map((ids) => (
        <div key={ids[0]} className={styles.variant}>
          {group.reconciliationIds.length > 1 && <Members ids={ids} />}
          {ids[0] && <FieldChanges id={ids[0]} />}
        </div>
      ))}
      <ShowMore {...more} what="changes" />
    </>
  );
}

function Members({ ids }: { ids: string[] }): ReactNode {
  const { rowsOf, linkTo, controls } = useReading();
  const [shown, more] = useShown(ids, 30);
  return (
    <>
      <ul className={styles.members} aria-label="Objects">
        {rowsOf(shown).map((row) => (
          <li key={row.id}>
            {controls?.checkbox([row.id], `Select ${describeRef(row.object)}`)}
            <Link href={linkTo(row.id)} prefetch={false}>
              {describeRef(row.object)}
            </Link>{" "}
            {row.state !== "pending" && <Standings rows={[row]} />}
          </li>
        ))}
      </ul>
      <ShowMore {...more} what="objects" />
    </>
  );
}
