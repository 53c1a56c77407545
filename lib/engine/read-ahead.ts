import type { Cluster, Tracking } from "../cluster/cluster";
import { groupKindOf } from "../manifest/identity";
import { inOwnSlice, mapInSlices } from "../pace/give-way";
import { whySkipped } from "../plan/conventions";
import type { Arrival } from "../sources/reviser";
import { whyOutside } from "../sources/reach";
import type { StoredSource } from "../store/sources";

/**
 * Has the cluster list objects that are new to a source during `work`, which saves and plans them. The API server would
 * otherwise wait for the database, and the plans for the API server. It reads nothing that planning would not.
 */
export async function readingAhead(
  cluster: Cluster,
  source: StoredSource,
  arrivals: readonly Arrival[],
  work: () => Promise<void>,
): Promise<void> {
  const byKind = new Map<string, Arrival[]>();
  await mapInSlices(arrivals, (arrival) => {
    if (whyOutside(source.confine, arrival.ref) !== null || whySkipped(arrival.manifest, null) !== null) return;
    const kind = groupKindOf(arrival.ref);
    if (!byKind.get(kind)?.push(arrival)) byKind.set(kind, [arrival]);
  });

  const reader = cluster.actingAs(source.serviceAccount);
  const trackings: Tracking[][] = [];
  // Objects of one kind share a list only if they are tracked in the same instant.
  for (const its of byKind.values())
    trackings.push(await inOwnSlice(() => its.map(({ ref }) => reader.track(ref, () => undefined))));
  try {
    await work();
  } finally {
    await mapInSlices(trackings.flat(), (tracking) => tracking.stop());
  }
}
