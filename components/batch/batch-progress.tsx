import type { ReactNode } from "react";
import { ShowMore, useShown } from "@/components/ui/show-more";
import type { ProblemDocument, ReconciliationRow } from "@/lib/model/records";
import { BatchOutcome } from "./batch-item";
import styles from "./batch.module.css";
import { Standings, urgencyOf } from "./standing";

interface Props {
  rows: ReconciliationRow[];
  refusals: ReadonlyMap<string, ProblemDocument>;
  /** Whether the decision leads to writes. */
  writes: boolean;
}

/** An outcome for each object, with whatever went wrong on top. */
export function BatchProgress({ rows, refusals, writes }: Props): ReactNode {
  const rankOf = (row: ReconciliationRow): number => (refusals.has(row.id) ? -1 : urgencyOf(row));
  const [shown, more] = useShown(
    rows.toSorted((a, b) => rankOf(a) - rankOf(b)),
    50,
  );
  const waiting = rows.filter(({ state }) => state === "approved" || state === "applying").length;
  return (
    <>
      {writes && (
        <progress
          className={styles.progress}
          aria-label="Writes settled"
          max={rows.length}
          value={rows.length - waiting}
        />
      )}
      <p role="status">
        <Standings rows={rows} />
      </p>
      <ul className={styles.items} aria-label="Outcomes">
        {shown.map((row) => (
          <BatchOutcome key={row.id} row={row} refusal={refusals.get(row.id)} />
        ))}
      </ul>
      <ShowMore {...more} what="objects" />
    </>
  );
}
