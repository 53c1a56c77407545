import { useQuery } from "@tanstack/react-query";
import Link from "next/link";
import { useRouter } from "next/navigation";
import type { ReactNode } from "react";
import { useKeys } from "@/components/keys/use-keys";
import { api } from "@/components/live/api";
import { describeRef } from "@/lib/manifest/identity";
import type { ReconciliationRow } from "@/lib/model/records";

/** How far along the queue the key can skip. */
const LOOKAHEAD = 100;

/** The key that leads to the next review that waits and, if `linked`, a link to it. */
export function NextWaiting({ after, linked }: { after: ReconciliationRow; linked: boolean }): ReactNode {
  const router = useRouter();
  const { data, refetch } = useQuery({
    queryKey: ["next-waiting"],
    queryFn: () => api("GET /reconciliations", { query: { state: ["pending"], limit: LOOKAHEAD } }),
    meta: { topics: ["reconciliations"] },
    enabled: linked,
  });

  /** The one behind this in the queue, so that skipping moves on, and the first again after the last. */
  function nextOf(rows: ReconciliationRow[]): ReconciliationRow | undefined {
    const place = rows.findIndex(({ id }) => id === after.id);
    const behind = place < 0 ? rows.find(({ createdAt }) => createdAt >= after.createdAt) : rows[place + 1];
    return behind ?? rows.find(({ id }) => id !== after.id);
  }
  const hrefOf = (next: ReconciliationRow | undefined): string => (next ? `/reconciliations/${next.id}` : "/");

  useKeys("Review", [
    {
      keys: ["n"],
      label: "Next waiting",
      run: () => void refetch().then(({ data }) => router.push(hrefOf(nextOf(data?.items ?? [])))),
    },
  ]);

  if (!linked || !data) return null;
  const next = nextOf(data.items);
  return (
    <Link href={hrefOf(next)} prefetch={false}>
      {next ? `Next: ${describeRef(next.object)}` : "Back to the inbox"} →
    </Link>
  );
}
