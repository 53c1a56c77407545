import { maskText } from "../manifest/credential-text";
import type { Source } from "../model/records";
import { hasManifests, isDiscovered } from "../model/source-types";
import { getRevision } from "../review/read";
import type { Subject } from "../store/matters";
import {
  driftedBetween,
  enteredSince,
  latestEntry,
  unreviewedWith,
  type Announced,
  type Entered,
} from "../store/notifications";
import { getSource } from "../store/sources";
import type { Reader } from "../store/store";
import { listOf, plural } from "../text/wording";
import type { Notice } from "./notice";

/** Drift and failed writes are told at most this often for a source, so that a fight is no flood. */
const QUIET_MS = 60_000;
const DIFFERING = ["create", "update", "recreate", "delete"] as const;

type News = Pick<Notice, "event" | "summary" | "revision"> & { path: string; subjects: Subject[]; impacts?: string[] };

/** What has happened to a source since `before`, and how far that takes the telling. */
export async function newsOf(
  reader: Reader,
  name: string,
  before: Announced | undefined,
): Promise<{ source: Source; news: News[]; after: Announced }> {
  const source = await getSource(reader, name);
  const told = before ?? { source: name, revision_id: null, entry_id: "", differing: 0, failing: 0, quiet_until: "" };
  const after = { ...told, revision_id: source.revisionId, failing: Number(source.lastError !== null) };
  const news: News[] = [];

  if (after.failing > told.failing) {
    const summary = "Its manifests could not be loaded, so the last good revision stays.";
    news.push({ event: "source-failed", summary, path: `/sources/${name}`, subjects: [] });
  }
  const isNew = source.revisionId !== null && source.revisionId !== told.revision_id;
  if (!isNew && told.quiet_until > new Date().toISOString()) return { source, news, after };

  const latest = await latestEntry(reader, name);
  const observed = await unreviewedWith(reader, name, DIFFERING);
  if (source.revisionId !== null && isNew)
    news.push(...(await ofRevision(reader, source, source.revisionId, observed)));

  const failed = await enteredSince(reader, name, told.entry_id, "failed");
  const drifted = await driftedBetween(reader, name, told.entry_id, latest);
  // What differs anew for another reason, such as a rule that was removed.
  const others = isNew
    ? []
    : [
        ...(observed.length > told.differing ? observed : []),
        ...(await enteredSince(reader, name, told.entry_id, "pending")),
      ];
  const since = [
    ...ofObjects(name, "write-failed", failed),
    ...ofObjects(name, hasManifests(source) ? "drift" : "held", others, drifted),
  ];
  if (since.length > 0) after.quiet_until = new Date(Date.now() + QUIET_MS).toISOString();
  return { source, news: [...news, ...since], after: { ...after, entry_id: latest, differing: observed.length } };
}

/** Nothing for a revision that needs nobody. A deployer has applied a discovered one, so only its drift is news. */
async function ofRevision(reader: Reader, source: Source, id: string, observed: Entered[]): Promise<News[]> {
  if (isDiscovered(source)) return [];
  const revision = await getRevision({ ...reader, healthOf: () => Promise.resolve(new Map()) }, id);
  const { counts, flags, impacts, reconciliations, origin, createdBy } = revision;
  const pending = reconciliations.filter(({ state }) => state === "pending");
  const parts = [
    observed.length > 0 && `${plural(observed.length, "object")} out of sync`,
    pending.length > 0 && `${plural(pending.length, "change")} to review`,
    counts.invalid > 0 && plural(counts.invalid, "invalid object"),
    counts.unknown > 0 && `${plural(counts.unknown, "object")} that could not be planned`,
  ].filter((part) => part !== false);
  const sentences = [
    ...(parts.length > 0 ? [`A new revision has ${listOf(parts)}.`] : []),
    ...flags.map(({ message }) => message),
  ];
  if (sentences.length === 0) return [];
  const unplanned = await unreviewedWith(reader, source.name, ["invalid", "unknown"]);
  const objects = [
    ...[...observed, ...unplanned].map(({ objectId }) => objectId),
    ...pending.map(({ object }) => object.id),
  ];
  const commit = "commit" in origin ? origin.commit : undefined;
  return [
    {
      event: "revision",
      summary: sentences.join(" "),
      impacts: impacts.map(({ message }) => message),
      path: `/revisions/${id}`,
      subjects: [...new Set(objects)].map((object) => ({ id: object, isDrift: false })),
      revision: { id, by: createdBy, commit: commit && { ...commit, subject: maskText(commit.subject) } },
    },
  ];
}

function ofObjects(
  source: string,
  event: "drift" | "held" | "write-failed",
  entered: Entered[],
  drifted: Entered[] = [],
): News[] {
  const all = [...new Map([...entered, ...drifted].map((one) => [one.objectId, one])).values()];
  const [first] = all;
  if (!first) return [];
  const isReviewed = all.every(({ id }) => id !== null);
  const summary = {
    drift: `Drift: ${plural(all.length, isReviewed ? "change" : "object")} ${isReviewed ? "to review" : "out of sync"}.`,
    held: `${plural(all.length, "write")} held for review.`,
    "write-failed": `${plural(all.length, "write")} failed.`,
  }[event];
  const page = first.id === null ? `/objects/${first.objectId}` : `/reconciliations/${first.id}`;
  const list = `${isReviewed ? "/" : "/objects"}?source=${source}`;
  const drifts = new Set(drifted.map(({ objectId }) => objectId));
  const subjects = all.map(({ objectId }) => ({ id: objectId, isDrift: drifts.has(objectId) }));
  return [{ event, summary, path: all.length === 1 ? page : list, subjects }];
}
