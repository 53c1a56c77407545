import { useQuery } from "@tanstack/react-query";
import Link from "next/link";
import { useRouter } from "next/navigation";
import type { ReactNode } from "react";
import { useKeys } from "@/components/keys/use-keys";
import { VerdictCounts } from "@/components/list/verdict-counts";
import { api } from "@/components/live/api";
import { Age } from "@/components/ui/age";
import { plural } from "@/lib/text/wording";
import { findWaiting, type Waiting } from "./find-waiting";
import styles from "./inbox.module.css";
import { StoppedRevisions } from "./stopped-revisions";

/** Leads to where many changes are read as a few, before anyone starts on them row by row. */
export function WaitingRevisions({ initial }: { initial: Waiting }): ReactNode {
  const router = useRouter();
  const { revisions, others, stopped } = useQuery({
    queryKey: ["waiting-revisions"],
    queryFn: ({ signal }) =>
      findWaiting({
        count: (query) => api("GET /reconciliations/facets", { query, signal }),
        list: (query) => api("GET /revisions", { query, signal }),
      }),
    meta: { topics: ["reconciliations", "sources", "objects"] },
    initialData: initial,
  }).data;
  const first = revisions[0]?.revision;
  useKeys("Go to", [
    first !== undefined && {
      keys: ["v"],
      label: "The first revision to review",
      run: () => router.push(`/revisions/${first.id}`),
    },
  ]);

  return (
    <>
      <StoppedRevisions revisions={stopped} />
      {first && (
        <ul className={styles.revisions} aria-label="Revisions to review">
          {revisions.map(({ revision: { id, source, createdBy, createdAt, counts }, count }) => (
            <li key={source}>
              <Link href={`/revisions/${id}`} prefetch={false}>
                <strong>
                  {source}: {count} changes waiting
                </strong>{" "}
                <VerdictCounts counts={{ ...counts, "in-sync": 0 }} />
                <span>
                  pushed by {createdBy} <Age at={createdAt} />
                </span>{" "}
                <span className={styles.review}>Review together →</span>
              </Link>
            </li>
          ))}
          {others > 0 && (
            <li>
              <Link href="/sources" prefetch={false}>
                {plural(others, "more source")} with several changes waiting →
              </Link>
            </li>
          )}
        </ul>
      )}
    </>
  );
}
