import { giveWay, inOwnSlice } from "../../async/give-way";
import type { Cluster } from "../../cluster/cluster";
import { hookOf } from "../../kinds/hooks";
import { describeRef, type KubeObject, type ObjectRef } from "../../manifest/identity";
import type { JsonObject } from "../../manifest/json";
import { provenanceOf } from "../../manifest/provenance";
import { isDiscovered } from "../../model/source-types";
import { whyKept, whyOnlyStandsIn, whyShared, whySkipped } from "../../plan";
import { describeRival } from "../../plan/types";
import { placeOf, sameGroupVersion } from "../../sources/placement";
import { whyOutside } from "../../sources/reach";
import type { Context } from "../context";
import { observes, type Entry, type Wanted } from "./entry";
import { isStoodInFor, whyNotCalled } from "./hooks";
import type { Registry } from "./registry";
import { describeDeletion, isBeingDeleted, judged, uidOf, type Situation } from "./situation";

type Located = Situation | { kind: "located"; ref: ObjectRef; openApi: JsonObject | null };

const GONE = { kind: "gone", observed: null } as const;

/**
 * Finds the object's situation, and starts or stops its watch as needed. With `afresh`, the object is read by a request
 * of its own.
 */
export async function situate(context: Context, entry: Entry, afresh = false): Promise<Situation> {
  const { cluster, registry } = context;
  if (entry.wanted.hook) return situateHook(context, entry);
  const { wanted } = entry;
  const located = await locate(cluster, registry, entry);
  if (located.kind !== "located") {
    // A watch outlasts an outage, since it is what tells of the end of one.
    if (located.kind !== "judged" || located.verdict !== "unknown") entry.unwatch();
    return located;
  }

  const tracking = registry.watch(entry, located.ref);
  entry.markRead();
  const watched = await tracking.current();
  const read = afresh ? await cluster.actingAs(wanted.source.serviceAccount).read(located.ref) : watched;
  if (read.kind === "failed") return judged("unknown", read.message);
  const observed = read.kind === "found" ? read.object : null;

  if (wanted.claim === null) {
    if (!observed) return GONE;
    const rival = isBeingDeleted(observed) ? undefined : registry.rivalOf(entry)?.wanted.source.name;
    const reason = rival ? `${describeRival(rival)} holds it now.` : whyNotPruned(registry, entry, observed);
    if (reason === null) return { kind: "prunable", observed };
    return judged("orphaned", `No longer in its source. ${reason}`, observed, rival);
  }
  if (observed && isBeingDeleted(observed)) return judged("unknown", describeDeletion(observed), observed);
  if (observed && hookOf(observed) && (await isStoodInFor(context, entry, observed)))
    return judged("unknown", "A hook of the same name stands in for it, until the hooks have run.", observed);
  const whyExpired = observed ? undefined : entry.whyExpired;
  if (whyExpired !== undefined) return judged("skipped", whyExpired);
  // An observer's CRD is never written, so there is no update to wait for.
  const definition = observes(wanted) ? undefined : registry.definitionOf(entry);
  const awaits = definition?.entry.isChanging ? ({ name: definition.name, verb: "updated" } as const) : null;
  return { kind: "comparable", observed, openApi: located.openApi, awaits, observing: observes(wanted) };
}

/** A hook is not watched, and goes with its revision. Whatever it has left in the cluster stays there. */
async function situateHook(context: Context, entry: Entry): Promise<Situation> {
  if (entry.wanted.claim === null) return GONE;
  const idle = await whyNotCalled(context, entry);
  if (idle !== null) return judged("skipped", idle);
  const sealed = whyOnlyStandsIn(entry.wanted.manifest);
  if (sealed !== null) return judged("invalid", sealed);
  const located = await locateHeld(context.cluster, context.registry, entry);
  if (located.kind !== "located") return located;
  return { kind: "comparable", observed: null, openApi: located.openApi, awaits: null, isHook: true };
}

/** Starts the watches of many objects of one kind in the same instant, so that they share a list, and waits for it. */
export async function watchTogether(
  { cluster, registry }: Context,
  entries: readonly Entry[],
  isStopped: () => boolean,
): Promise<void> {
  const found: { entry: Entry; wanted: Wanted; ref: ObjectRef }[] = [];
  for (const entry of entries) {
    await giveWay();
    if (isStopped()) return;
    const { wanted } = entry;
    const located = await locate(cluster, registry, entry);
    if (located.kind === "located" && !wanted.hook) found.push({ entry, wanted, ref: located.ref });
  }
  const trackings = await inOwnSlice(() =>
    found
      .filter(({ entry, wanted }) => entry.wanted === wanted && !isStopped())
      .map(({ entry, ref }) => registry.watch(entry, ref)),
  );
  await trackings[0]?.current();
}

function whyNotPruned(registry: Registry, entry: Entry, observed: KubeObject): string | null {
  const { wanted, trackedUid } = entry;
  if (isBeingDeleted(observed)) return describeDeletion(observed);
  const { from } = provenanceOf(wanted.manifest);
  if (from) return `It came from ${describeRef(from)}, whose controller decides whether to delete it.`;
  if (observes(wanted)) return "The source only observes, so it deletes nothing.";
  if (!wanted.source.prune) return "It stays in the cluster until someone deletes it.";
  if (registry.mayStillHold(entry))
    return "The source has a manifest whose name is SOPS ciphertext or a placeholder. That may be this one, so it is not pruned.";
  const held = registry.inSource(wanted.source.name).filter((other) => other.wanted.claim !== null);
  if (held.some((other) => provenanceOf(other.wanted.manifest).unrendered !== undefined))
    return "It may have moved to a part of the source that could not be rendered, so it is not pruned.";
  if ([entry, ...held].some((each) => provenanceOf(each.wanted.manifest).sealedValues))
    return "SOPS encrypted some of a chart's values, and one of them may switch it on, so it is not pruned.";
  const kept = whyKept(wanted.manifest, observed) ?? whyShared(wanted.manifest, observed, wanted.source.adopt);
  if (kept !== null || trackedUid === uidOf(observed)) return kept;
  return trackedUid === null
    ? "The live object is not one that this source tracks, so it is not pruned."
    : "Someone else has created it anew, so it is not pruned.";
}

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
  const skipped = entry.wanted.hook ? null : whySkipped(manifest, null);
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
  if (namespaced === undefined) {
    const message = `${unserved}. Install its CRD, or add that to this source.`;
    return { kind: "judged", verdict: "unknown", message, code: "unserved", observed: null };
  }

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
  const rival = registry.rivalOf(entry)?.wanted.source.name;
  if (rival && isDiscovered(source)) return judged("skipped", `${describeRival(rival)} holds it.`, null, rival);
  if (rival) {
    const message = `${describeRival(rival)} already holds ${describeRef(ref)}. Remove it from one of the two.`;
    return judged("invalid", message, null, rival);
  }

  if (resolution.kind === "served") return { kind: "located", ref, openApi: resolution.openApi };
  return { kind: "comparable", observed: null, openApi: null, awaits: { name: provided?.name ?? "", verb: "created" } };
}

async function locateDropped(cluster: Cluster, { wanted }: Entry): Promise<Located> {
  // What a deployer lets go of is its own affair, and is never pruned.
  if (isDiscovered(wanted.source)) return GONE;
  if (wanted.cluster !== cluster.name || whyOutside(wanted.source.confine, wanted.ref) !== null) return GONE;
  let { ref } = wanted;
  let resolution = await cluster.resolve(ref);
  const apiVersion = resolution.kind === "unserved" && sameGroupVersion(ref, resolution.alternatives);
  if (apiVersion) resolution = await cluster.resolve((ref = { ...ref, apiVersion }));
  if (resolution.kind === "failed") return judged("unknown", resolution.message);
  if (resolution.kind === "unserved" || resolution.namespaced !== (ref.namespace !== null)) return GONE;
  return { kind: "located", ref, openApi: null };
}
