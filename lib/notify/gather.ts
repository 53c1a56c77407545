import { isDeepStrictEqual } from "node:util";
import type { Destination } from "../config/notifications";
import { allAnnounced, isPlanning, saveAnnounced } from "../store/announced";
import { markAnnounced, unannouncedClusters } from "../store/clusters";
import { post } from "../store/outbox";
import { allSources } from "../store/sources";
import type { Store } from "../store/store";
import { newsOf } from "./news";
import type { Notice } from "./notice";

/** Puts each cluster's and source's news in the outbox. It is read from stored state, so a crash loses none. */
export async function gather(store: Store, destinations: Destination[], origin: string): Promise<void> {
  await gatherClusters(store, destinations, origin);
  const announced = await allAnnounced(store);
  for (const { name, revisionId } of await allSources(store)) {
    const before = announced.get(name);
    if (await isPlanning(store, name)) continue;
    const { source, news, after } = await newsOf(store, name, before);
    // A revision that came in meanwhile may be half planned.
    if (after.revision_id !== revisionId || isDeepStrictEqual(after, before)) continue;

    await store.transaction(async (transaction) => {
      // Every replica gathers, and the first to get here tells.
      if (!isDeepStrictEqual((await allAnnounced(transaction)).get(name), before)) return;
      await saveAnnounced(transaction, after);
      for (const { path, impacts = [], ...rest } of news) {
        const at = new Date().toISOString();
        const notice: Notice = { ...rest, at, cluster: source.cluster, source: name, impacts, url: origin + path };
        for (const destination of destinations.filter((each) => wants(each, notice, [name])))
          await post(transaction, destination.name, JSON.stringify(notice));
      }
    });
  }
}

async function gatherClusters(store: Store, destinations: Destination[], origin: string): Promise<void> {
  if ((await unannouncedClusters(store)).length === 0) return;
  await store.transaction(async (transaction) => {
    const sources = await allSources(transaction);
    for (const { name: cluster, unconfirmed: summary } of await unannouncedClusters(transaction)) {
      await markAnnounced(transaction, cluster, summary);
      const at = new Date().toISOString();
      const notice: Notice = {
        event: "cluster-changed",
        summary,
        at,
        cluster,
        source: null,
        impacts: [],
        url: `${origin}/`,
      };
      const affected = sources.filter((source) => source.cluster === cluster).map(({ name }) => name);
      for (const destination of destinations.filter((each) => wants(each, notice, affected)))
        await post(transaction, destination.name, JSON.stringify(notice));
    }
  });
}

function wants({ events, clusters, sources }: Destination, { event, cluster }: Notice, affected: string[]): boolean {
  return (
    (events?.includes(event) ?? true) &&
    (clusters?.includes(cluster) ?? true) &&
    (sources?.some((source) => affected.includes(source)) ?? true)
  );
}
