import { isDeepStrictEqual } from "node:util";
import type { Destination } from "../config/notifications";
import { markAnnounced, unannouncedClusters } from "../store/clusters";
import { nextId } from "../store/ids";
import { openMatter, removeMatter, settledMatters } from "../store/matters";
import { allAnnounced, isPlanning, post, saveAnnounced } from "../store/notifications";
import { alertsIn, markTold } from "../store/outcomes";
import { allSources } from "../store/sources";
import type { Store, Transaction } from "../store/store";
import { followUpOf } from "./follow-up";
import { newsOf } from "./news";
import type { Notice } from "./notice";
import { particularsOf } from "./particulars";
import { noticeOfStop } from "./stops";

/** Puts each cluster's and source's news in the outbox. It is read from stored state, so a crash loses none. */
export async function gather(store: Store, destinations: Destination[], origin: string): Promise<void> {
  await gatherClusters(store, destinations, origin);
  await followUp(store, destinations);
  await gatherStops(store, destinations, origin);
  const announced = await allAnnounced(store);
  for (const { name, revisionId } of await allSources(store)) {
    const before = announced.get(name);
    if (await isPlanning(store, name)) continue;
    const { source, news, after } = await newsOf(store, name, before);
    // A revision that came in meanwhile may be half planned.
    if (after.revision_id !== revisionId || isDeepStrictEqual(after, before)) continue;
    const detailed = await Promise.all(
      news.map(async (one) => ({ ...one, ...(await particularsOf(store, one.subjects)) })),
    );

    await store.transaction(async (transaction) => {
      // Every replica gathers, and the first to get here tells.
      if (!isDeepStrictEqual((await allAnnounced(transaction)).get(name), before)) return;
      await saveAnnounced(transaction, after);
      for (const { path, subjects, impacts = [], ...rest } of detailed) {
        const [id, at] = [nextId(), new Date().toISOString()];
        const notice: Notice = { id, ...rest, at, cluster: source.cluster, source: name, impacts, url: origin + path };
        const isTold = await tell(transaction, destinations, notice, [name]);
        if (isTold && (subjects.length > 0 || notice.event === "source-failed"))
          await openMatter(
            transaction,
            { id, source: name, event: notice.event, notice: JSON.stringify(notice) },
            subjects,
          );
      }
    });
  }
}

/** Each message gets one follow-up, so these need no pace of their own. */
async function followUp(store: Store, destinations: Destination[]): Promise<void> {
  if ((await settledMatters(store)).length === 0) return;
  await store.transaction(async (transaction) => {
    for (const matter of await settledMatters(transaction)) {
      if (await isPlanning(transaction, matter.source)) continue;
      const notice = await followUpOf(transaction, matter, JSON.parse(matter.notice) as Notice);
      await tell(transaction, destinations, notice, [matter.source]);
      await removeMatter(transaction, matter.id);
    }
  });
}

async function gatherStops(store: Store, destinations: Destination[], origin: string): Promise<void> {
  if ((await alertsIn(store, { untold: true })).length === 0) return;
  await store.transaction(async (transaction) => {
    for (const alert of await alertsIn(transaction, { untold: true })) {
      await markTold(transaction, alert);
      const stop = await noticeOfStop(transaction, alert, origin);
      if (!stop) continue;
      // Whoever hears of the failed write itself is not told twice.
      const others = destinations.filter(({ events }) => !stop.isWrite || events?.includes("write-failed") === false);
      await tell(transaction, others, stop.notice, [alert.source]);
    }
  });
}

async function gatherClusters(store: Store, destinations: Destination[], origin: string): Promise<void> {
  if ((await unannouncedClusters(store)).length === 0) return;
  await store.transaction(async (transaction) => {
    const sources = await allSources(transaction);
    for (const { name: cluster, unconfirmed: summary } of await unannouncedClusters(transaction)) {
      await markAnnounced(transaction, cluster, summary);
      const at = new Date().toISOString();
      const notice: Notice = {
        id: nextId(),
        event: "cluster-changed",
        summary,
        at,
        cluster,
        source: null,
        impacts: [],
        objects: [],
        objectCount: 0,
        worstImpact: null,
        url: `${origin}/`,
      };
      const affected = sources.filter((source) => source.cluster === cluster).map(({ name }) => name);
      await tell(transaction, destinations, notice, affected);
    }
  });
}

/** Says whether any destination wanted it. */
async function tell(
  transaction: Transaction,
  destinations: Destination[],
  notice: Notice,
  affected: string[],
): Promise<boolean> {
  const wanting = destinations.filter((each) => wants(each, notice, affected));
  for (const { name } of wanting) await post(transaction, name, JSON.stringify(notice));
  return wanting.length > 0;
}

/** A follow-up goes where the message did. */
function wants({ events, clusters, sources }: Destination, notice: Notice, affected: string[]): boolean {
  const { cluster, closes: { event } = notice } = notice;
  return (
    (events?.some((wanted) => wanted === event) ?? true) &&
    (clusters?.includes(cluster) ?? true) &&
    (sources?.some((source) => affected.includes(source)) ?? true)
  );
}
