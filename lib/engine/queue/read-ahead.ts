import { inOwnSlice, mapInSlices } from "../../async/give-way";
import type { Cluster, Tracking } from "../../cluster/cluster";
import { keyOfKind } from "../../cluster/resource";
import { groupBy } from "../../manifest/group-by";
import { whySkipped } from "../../plan";
import { whyOutside } from "../../sources/reach";
import type { Arrival } from "../../sources/reviser";
import type { StoredSource } from "../../store/sources";

/**
 * Has the cluster list objects that are new to a source during `work`, which saves and plans them. The API server would
 * otherwise wait for the database, and the plans for the API server. Hooks, and what is outside its confines, stay unread.
 */
export async function readingAhead(
  cluster: Cluster,
  source: StoredSource,
  arrivals: readonly Arrival[],
  work: () => Promise<void>,
): Promise<void> {
  const readable = await mapInSlices(arrivals, ({ ref, manifest }) =>
    whyOutside(source.confine, ref) === null && whySkipped(manifest, null) === null ? [ref] : [],
  );
  const reader = cluster.actingAs(source.serviceAccount);
  const trackings: Tracking[][] = [];
  try {
    for (const refs of groupBy(readable.flat(), keyOfKind).values()) {
      if ((await cluster.resolve(refs[0])).kind !== "served") continue;
      // Objects of one kind share a list only if they are tracked in the same instant.
      trackings.push(await inOwnSlice(() => refs.map((ref) => reader.track(ref, () => undefined))));
    }
    await work();
  } finally {
    await mapInSlices(trackings.flat(), (tracking) => tracking.stop());
  }
}
