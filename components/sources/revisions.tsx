import Link from "next/link";
import type { ReactNode } from "react";
import { usePages } from "@/components/list/use-pages";
import { VerdictCounts } from "@/components/list/verdict-counts";
import { api } from "@/components/live/api";
import { OutcomeBadge } from "@/components/steps/looks";
import { Age } from "@/components/ui/age";
import { Button } from "@/components/ui/button";
import { Notice } from "@/components/ui/notice";
import type { Page, RevisionOrigin, RevisionRow, Source } from "@/lib/model/records";
import { isPushed } from "@/lib/model/source-types";
import { OriginLine } from "./origin-line";
import { Section } from "./section";
import styles from "./sources.module.css";

export function Revisions({
  source: { name: source, mode, partial },
  first,
  pageSize: limit,
}: {
  source: Source;
  first: Page<RevisionRow>;
  pageSize: number;
}): ReactNode {
  const { items, hasMore, error, loadMore } = usePages({
    key: ["revisions", source],
    topics: ["sources", "objects", "reconciliations"],
    first,
    fetchPage: ({ cursor }, signal) => api("GET /revisions", { query: { source, cursor, limit }, signal }),
  });
  // A source that only observes releases nothing.
  const showsOutcomes = mode !== "observe";

  return (
    <Section title="Revisions">
      {items?.length === 0 && <p className={styles.muted}>There is no revision yet.</p>}
      <ul className={styles.items} aria-label="Revisions">
        {items?.map(({ id, createdAt, createdBy, origin, current, counts, outcome }) => (
          <li key={id} className={styles.revision}>
            <Link href={`/revisions/${id}`} prefetch={false}>
              {describeArrival(origin, createdBy)} <Age at={createdAt} />
            </Link>
            {origin.type !== "rollback" && (!isPushed(origin) || origin.commit) && (
              <span className={styles.muted}>
                <OriginLine origin={origin} />
              </span>
            )}
            {current && <span className={styles.tag}>Current</span>}
            {showsOutcomes && <OutcomeBadge outcome={outcome} />}
            <VerdictCounts counts={counts} partial={partial} />
          </li>
        ))}
      </ul>
      {error && (
        <Notice tone="red" role="alert" title="The revisions could not be loaded.">
          {error.message}
        </Notice>
      )}
      {hasMore && (
        <div>
          <Button onClick={loadMore}>Show older revisions</Button>
        </div>
      )}
    </Section>
  );
}

function describeArrival(origin: RevisionOrigin, by: string): string {
  if (origin.type === "rollback") return `Rolled back by ${by}`;
  return isPushed(origin) ? `Pushed by ${by}` : "Loaded";
}
