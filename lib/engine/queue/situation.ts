import { giveWay, inOwnSlice } from "../../async/give-way";
import type { Cluster } from "../../cluster/cluster";
import { substanceOf } from "../../manifest/bookkeeping";
import { describeRef, type KubeObject, type ObjectRef } from "../../manifest/identity";
import { equal, listAt, textAt, type JsonObject } from "../../manifest/json";
import { provenanceOf } from "../../manifest/provenance";
import { describeRival, whyKept, whyShared, whySkipped } from "../../plan";
import { placeOf, sameGroupVersion } from "../../sources/placement";
import { whyOutside } from "../../sources/reach";
import { hasExpired, hasExpiry } from "./expiring-jobs";
import { observes, type Entry, type Registry, type Wanted } from "./registry";

/** The object can be compared with its manifest. */
export interface Comparable {
  kind: "comparable";
  observed: KubeObject | null;
  openApi: JsonObject | null;
  /** A CRD in the same source that has yet to be written, and so leaves the server unable to judge the object. */
  awaits: { name: string; verb: "created" | "updated" } | null;
  /** Its source only observes, and so may well have read-only credentials. */
  observing?: boolean;
}

type BareVerdict = "unknown" | "invalid" | "orphaned" | "skipped";

/** All that a plan is made from, besides what the source wants. */
export type Situation =
  | Comparable
  /** It has left a source that may delete it. */
  | { kind: "prunable"; observed: KubeObject }
  | {
      kind: "judged";
      verdict: BareVerdict;
      message: string;
      observed: KubeObject | null;
    }
  /** The object was given its identity while its kind's scope could only be guessed, and the guess was wrong. */
  | { kind: "misplaced"; observed: null }
  /** Neither the source nor the cluster holds it. */
  | { kind: "gone"; observed: null };

export function judged(verdict: BareVerdict, message: string, observed: KubeObject | null = null): Situation {
  return { kind: "judged", verdict, message, observed };
}

/** The server goes on validating by the old schema for a moment after a CRD is updated. */
const SCHEMA_LAG_MS = 3000;
const GONE = { kind: "gone", observed: null } as const;

/** Starts or stops the entry's watch as needed. With `afresh`, the object is read by a request of its own. */
export async function situate(cluster: Cluster, registry: Registry, entry: Entry, afresh: boolean): Promise<Situation> {
  const { wanted } = entry;
  const located = await locate(cluster, registry, entry);
  if (located.kind !== "located") {
    // A watch outlasts an outage, since it is what tells of the end of one.
    if (located.kind !== "judged" || located.verdict !== "unknown") registry.unwatch(entry);
    return located;
  }

  const watch = registry.watch(entry, located.ref);
  watch.wasRead = true;
  const watched = await watch.tracking.current();
  const read = afresh ? await cluster.actingAs(wanted.source.serviceAccount).read(located.ref) : watched;
  if (read.kind === "failed") return judged("unknown", read.message);
  const observed = read.kind === "found" ? read.object : null;

  if (wanted.claim === null) {
    if (!observed) return GONE;
    const reason = whyNotPruned(registry, entry, observed);
    if (reason === null) return { kind: "prunable", observed };
    return judged("orphaned", `No longer in its source. ${reason}`, observed);
  }
  if (observed && isBeingDeleted(observed)) return judged("unknown", describeDeletion(observed), observed);
  if (!observed && hasExpired(entry)) {
    return judged(
      "skipped",
      "The Job has been created, and its ttlSecondsAfterFinished removes it once it has finished. It runs again once its manifest changes.",
    );
  }
  // An observer's CRD is never written, so there is no update to wait for.
  const definition = observes(wanted) ? undefined : registry.definitionOf(entry);
  const awaits =
    definition && isChanging(definition.entry) ? ({ name: definition.name, verb: "updated" } as const) : null;
  return { kind: "comparable", observed, openApi: located.openApi, awaits, observing: observes(wanted) };
}

/** Starts the watches of many objects of one kind in the same instant, so that they share a list, and waits for it. */
export async function watchTogether(
  cluster: Cluster,
  registry: Registry,
  entries: readonly Entry[],
  isStopped: () => boolean,
): Promise<void> {
  const found: { entry: Entry; wanted: Wanted; ref: ObjectRef }[] = [];
  for (const entry of entries) {
    await giveWay();
    if (isStopped()) return;
    const { wanted } = entry;
    const located = await locate(cluster, registry, entry);
    if (located.kind === "located") found.push({ entry, wanted, ref: located.ref });
  }
  const watches = await inOwnSlice(() =>
    found
      .filter(({ entry, wanted }) => entry.wanted === wanted && !isStopped())
      .map(({ entry, ref }) => registry.watch(entry, ref)),
  );
  await watches[0]?.tracking.current();
}

function whyNotPruned(registry: Registry, entry: Entry, observed: KubeObject): string | null {
  const { wanted, trackedUid } = entry;
  if (isBeingDeleted(observed)) return describeDeletion(observed);
  if (observes(wanted)) return "The source only observes, so it deletes nothing.";
  const rival = registry.rivalOf(entry);
  if (rival) return `${describeRival(rival.wanted.source.name)} holds it now.`;
  if (!wanted.source.prune) return "It stays in the cluster until someone deletes it.";
  if (registry.mayStillHold(entry))
    return "The source has a manifest whose name is SOPS ciphertext or a placeholder. That may be this one, so it is not pruned.";
  const kept = whyKept(wanted.manifest, observed) ?? whyShared(wanted.manifest, observed, wanted.source.adopt);
  if (kept !== null || trackedUid === uidOf(observed)) return kept;
  return trackedUid === null
    ? "The live object is not one that this source tracks, so it is not pruned."
    : "Someone else has created it anew, so it is not pruned.";
}

function isChanging({ verdict, updatedAt = 0 }: Entry): boolean {
  return verdict === "update" || Date.now() - updatedAt < SCHEMA_LAG_MS;
}

type Located = Situation | { kind: "located"; ref: ObjectRef; openApi: JsonObject | null };

function locate(cluster: Cluster, registry: Registry, entry: Entry): Promise<Located> {
  return entry.wanted.claim === null ? locateDropped(cluster, entry) : locateHeld(cluster, registry, entry);
}

async function locateHeld(cluster: Cluster, registry: Registry, entry: Entry): Promise<Located> {
  const { ref, manifest, source, cluster: bound } = entry.wanted;
  if (bound !== cluster.name) {
    return judged(
      "unknown",
      `Its source is bound to the cluster "${bound}", and this server is connected to "${cluster.name}".`,
    );
  }
  // Before anything is asked of the cluster, since a hook's kind may be unknown there, or unreadable.
  const skipped = whySkipped(manifest, null);
  if (skipped !== null) return judged("skipped", skipped);
  const { unknown } = provenanceOf(manifest);
  if (unknown !== undefined) return judged("unknown", unknown);
  const resolution = await cluster.resolve(ref);
  if (resolution.kind === "failed") return judged("unknown", resolution.message);

  const definition = registry.definitionOf(entry);
  const provided = definition?.served.some(({ apiVersion }) => apiVersion === ref.apiVersion) ? definition : undefined;
  const unserved = `The cluster does not serve ${ref.kind} as ${ref.apiVersion}`;
  if (resolution.kind === "unserved") {
    const { alternatives } = resolution;
    // The object may exist under the version that is served, so this is not yet known to be a create.
    if (provided && sameGroupVersion(ref, alternatives))
      return judged("unknown", `${unserved} until its CRD ${provided.name} is updated.`);
    if (!provided && alternatives.length > 0)
      return judged("invalid", `${unserved}. It serves it as ${alternatives.join(" and ")}.`);
  }
  const namespaced = resolution.kind === "served" ? resolution.namespaced : provided?.namespaced;
  if (namespaced === undefined) return judged("unknown", `${unserved}. Install its CRD, or add that to this source.`);

  if (placeOf(manifest, source.namespace, namespaced).namespace !== ref.namespace)
    return { kind: "misplaced", observed: null };
  if (namespaced && ref.namespace === null) {
    return judged(
      "invalid",
      `${describeRef(ref)} needs a namespace. Set metadata.namespace, or the source's namespace.`,
    );
  }
  const outside = whyOutside(source.confine, ref);
  if (outside !== null) return judged("invalid", outside);
  const rival = registry.rivalOf(entry);
  if (rival)
    return judged(
      "invalid",
      `${describeRival(rival.wanted.source.name)} already holds ${describeRef(ref)}. Remove it from one of the two.`,
    );

  if (resolution.kind === "served") return { kind: "located", ref, openApi: resolution.openApi };
  return { kind: "comparable", observed: null, openApi: null, awaits: { name: provided?.name ?? "", verb: "created" } };
}

async function locateDropped(cluster: Cluster, { wanted }: Entry): Promise<Located> {
  if (wanted.cluster !== cluster.name || whyOutside(wanted.source.confine, wanted.ref) !== null) return GONE;
  let { ref } = wanted;
  let resolution = await cluster.resolve(ref);
  const apiVersion = resolution.kind === "unserved" && sameGroupVersion(ref, resolution.alternatives);
  if (apiVersion) resolution = await cluster.resolve((ref = { ...ref, apiVersion }));
  if (resolution.kind === "failed") return judged("unknown", resolution.message);
  if (resolution.kind === "unserved" || resolution.namespaced !== (ref.namespace !== null)) return GONE;
  return { kind: "located", ref, openApi: null };
}

/** Whether a plan made in one situation holds in the other. */
export function sameSituation(a: Situation, b: Situation): boolean {
  if (!sameSubstance(a.observed, b.observed) || hasExpiry(a.observed) !== hasExpiry(b.observed)) return false;
  if (a.kind === "comparable") return b.kind === a.kind && a.openApi === b.openApi && equal(a.awaits, b.awaits);
  if (a.kind === "judged") return b.kind === a.kind && a.verdict === b.verdict && a.message === b.message;
  return a.kind === b.kind;
}

export function sameSubstance(a: KubeObject | null, b: KubeObject | null): boolean {
  if (a === b || !a || !b) return a === b;
  return uidOf(a) === uidOf(b) && isBeingDeleted(a) === isBeingDeleted(b) && equal(substanceOf(a), substanceOf(b));
}

export function uidOf(object: KubeObject): string {
  return textAt(object.metadata, "uid") ?? "";
}

export function isBeingDeleted(object: KubeObject): boolean {
  return textAt(object.metadata, "deletionTimestamp") !== undefined;
}

export function describeDeletion(object: KubeObject): string {
  const finalizers = listAt(object.metadata, "finalizers").filter((name) => typeof name === "string");
  const holder = finalizers.length > 0 ? `, and is held by the finalizer ${finalizers.join(" and ")}` : "";
  return `The ${object.kind} is being deleted${holder}.`;
}
