import { useQuery } from "@tanstack/react-query";
import { useMemo, useState } from "react";
import { followRows, revisionQuery } from "@/components/batch/follow-rows";
import { parseJson } from "@/lib/manifest/json-text";
import type { ReconciliationRow, Revision } from "@/lib/model/records";

interface FollowedRevision {
  /** What the reader is shown. Its groups and digests change only by `catchUp`. */
  seen: Revision;
  live: Revision;
  /** The rows of `seen`, each in its present state. */
  rows: ReconciliationRow[];
  /** Plans that have been made since. */
  unseen: ReconciliationRow[];
  catchUp: () => void;
}

export function useRevision(initialJson: string): FollowedRevision {
  const [seen, setSeen] = useState(() => parseJson(initialJson) as unknown as Revision);
  const live = useQuery({ ...revisionQuery(seen.id), initialData: seen }).data ?? seen;
  return useMemo(() => {
    const known = new Set(seen.reconciliations.map(({ id }) => id));
    return {
      seen,
      live,
      rows: followRows(seen.reconciliations, live.reconciliations),
      unseen: live.reconciliations.filter(({ id }) => !known.has(id)),
      catchUp: () => setSeen(live),
    };
  }, [seen, live]);
}
