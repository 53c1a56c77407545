import { isDeepStrictEqual } from "node:util";
import type { Destination } from "../config/notifications";
import { maskText } from "../manifest/credential-text";
import type { Revision, Source } from "../model/records";
import { hasManifests } from "../model/source-types";
import { getRevision } from "../review/read";
import { markAnnounced, unannouncedClusters } from "../store/clusters";
import {
  allAnnounced,
  enteredSince,
  isPlanning,
  latestEntry,
  post,
  saveAnnounced,
  type Announced,
} from "../store/notifications";
import { allSources, getSource } from "../store/sources";
import type { Reader, Store } from "../store/store";
import { listOf, plural } from "../text/wording";
import type { Notice } from "./notice";

/** Drift and failed writes are told at most this often for a source, so that a fight is no flood. */
const QUIET_MS = 60_000;

type News = Pick<Notice, "event" | "summary" | "revision"> & { path: string; impacts?: string[] };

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

/** What has happened to a source since `before`, and how far that takes the telling. */
async function newsOf(
  reader: Reader,
  name: string,
  before: Announced | undefined,
): Promise<{ source: Source; news: News[]; after: Announced }> {
  const source = await getSource(reader, name);
  const told = before ?? { source: name, revision_id: null, entry_id: "", differing: 0, failing: 0, quiet_until: "" };
  const after = { ...told, revision_id: source.revisionId, failing: Number(source.lastError !== null) };
  const caughtUp = { entry_id: await latestEntry(reader, name), differing: differingIn(source) };
  const news: News[] = [];

  if (after.failing > told.failing) {
    const summary = "Its manifests could not be loaded, so the last good revision stays.";
    news.push({ event: "source-failed", summary, path: `/sources/${name}` });
  }
  const isNew = source.revisionId !== null && source.revisionId !== told.revision_id;
  if (!isNew && told.quiet_until > new Date().toISOString()) return { source, news, after };

  const failed = await enteredSince(reader, name, told.entry_id, "failed");
  const since = failed.length > 0 ? [ofReconciliations(name, "write-failed", failed)] : [];
  if (source.revisionId !== null && isNew) {
    const revision = await getRevision({ ...reader, healthOf: () => Promise.resolve(new Map()) }, source.revisionId);
    news.push(...ofRevision(source, revision));
  } else if (source.mode === "observe" && caughtUp.differing > told.differing) {
    const summary = `Drift: ${plural(caughtUp.differing, "object")} out of sync.`;
    since.push({ event: "drift", summary, path: `/objects?source=${name}` });
  } else {
    const opened = await enteredSince(reader, name, told.entry_id, "pending");
    if (opened.length > 0) since.push(ofReconciliations(name, hasManifests(source) ? "drift" : "held", opened));
  }
  if (since.length > 0) after.quiet_until = new Date(Date.now() + QUIET_MS).toISOString();
  return { source, news: [...news, ...since], after: { ...after, ...caughtUp } };
}

function differingIn({ counts }: Source): number {
  return counts.create + counts.update + counts.recreate + counts.delete;
}

/** Nothing for a revision that needs nobody. */
function ofRevision(source: Source, revision: Revision): News[] {
  const { id, counts, flags, impacts, reconciliations, origin, createdBy } = revision;
  const pending = reconciliations.filter(({ state }) => state === "pending").length;
  const parts = [
    source.mode === "observe" && differingIn(source) > 0 && `${plural(differingIn(source), "object")} out of sync`,
    pending > 0 && `${plural(pending, "change")} to review`,
    counts.invalid > 0 && plural(counts.invalid, "invalid object"),
    counts.unknown > 0 && `${plural(counts.unknown, "object")} that could not be planned`,
  ].filter((part) => part !== false);
  const sentences = [
    ...(parts.length > 0 ? [`A new revision has ${listOf(parts)}.`] : []),
    ...flags.map(({ message }) => message),
  ];
  if (sentences.length === 0) return [];
  const commit = "commit" in origin ? origin.commit : undefined;
  return [
    {
      event: "revision",
      summary: sentences.join(" "),
      impacts: impacts.map(({ message }) => message),
      path: `/revisions/${id}`,
      revision: { id, by: createdBy, commit: commit && { ...commit, subject: maskText(commit.subject) } },
    },
  ];
}

function ofReconciliations(source: string, event: "drift" | "held" | "write-failed", ids: string[]): News {
  const [only] = ids.length === 1 ? ids : [];
  return {
    event,
    summary: {
      drift: `Drift: ${plural(ids.length, "change")} to review.`,
      held: `${plural(ids.length, "write")} held for review.`,
      "write-failed": `${plural(ids.length, "write")} failed.`,
    }[event],
    path: only ? `/reconciliations/${only}` : `/?source=${source}`,
  };
}
