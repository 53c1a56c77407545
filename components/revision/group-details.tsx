import { useQueries } from "@tanstack/react-query";
import Link from "next/link";
import type { ReactNode } from "react";
import { Standings } from "@/components/batch/standing";
import { Button } from "@/components/ui/button";
import { Notice } from "@/components/ui/notice";
import { ShowMore, useShown } from "@/components/ui/show-more";
import { describeRef } from "@/lib/manifest/identity";
import type { Group } from "@/lib/report/group-schemas";
import { isMasked, movesOf } from "@/lib/report/group-summary";
import { FieldChanges } from "./field-changes";
import styles from "./groups.module.css";
import { useReading } from "./reading";

/** Each distinct change of a group in full, under the objects that make it. */
export function GroupDetails({ group }: { group: Group }): ReactNode {
  const { readPlan, linkTo } = useReading();
  const [shown, more] = useShown(group.variants, 20);
  // A variant's members make an identical change, so the first one's frozen plan speaks for them all.
  const reads = useQueries({
    queries: shown.map(([id = ""]) => ({
      // By address, since previews of one source share their ids.
      queryKey: ["moves", linkTo(id)],
      queryFn: async ({ signal }: { signal: AbortSignal }) => movesOf(await readPlan(id, signal)),
      staleTime: Infinity,
    })),
  });
  const firstShownBy = new Map(
    reads.flatMap(({ data = [] }, index) => data.map(({ key }) => [key, index] as const)).reverse(),
  );

  return (
    <>
      {reads.map(({ data, error, refetch }, index) => {
        const ids = shown[index] ?? [];
        const [id = ""] = ids;
        return (
          <div key={id} className={styles.variant}>
            {group.reconciliationIds.length > 1 && <Members ids={ids} />}
            {error && (
              <Notice tone="red" role="alert" action={<Button onClick={() => void refetch()}>Try again</Button>}>
                {error.message}
              </Notice>
            )}
            {!data && !error && <p className={styles.caveat}>Loading the fields…</p>}
            {data && (
              <FieldChanges
                id={id}
                moves={data}
                isRepeat={(move) => !isMasked(move) && firstShownBy.get(move.key) !== index}
              />
            )}
          </div>
        );
      })}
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
            {row.state !== null && row.state !== "pending" && <Standings rows={[row]} />}
          </li>
        ))}
      </ul>
      <ShowMore {...more} what="objects" />
    </>
  );
}
