import { eventOf, hookOf, type Hook, type HookPhase, type ReleaseOperation } from "../../kinds/hooks";
import { tierOf } from "../../kinds/write-order";
import { groupBy } from "../../manifest/group-by";
import { groupKindOf, type KubeObject, type ObjectRef } from "../../manifest/identity";
import { waveOf } from "../../plan";
import { definitionIn } from "../../sources/placement";
import type { Member, Unplanned } from "../../store/progress";
import { plural } from "../../text/wording";

/** An object that the source holds and writes. */
export interface Held {
  id: string;
  ref: ObjectRef;
  manifest: KubeObject;
  hook: HookPhase | null;
}

export interface HeldHook extends Held, Hook {
  event: string;
}

export interface RevisionFacts {
  operation: ReleaseOperation;
  held: readonly Held[];
  /** The reconciliations of its ordinary objects. */
  changes: readonly Member[];
  unplanned: readonly Unplanned[];
  /** The ids of the CRDs that Helm would install before any hook. */
  chartDefinitions: readonly string[];
  /** The ids of objects that an earlier revision wrote, and did not see healthy. */
  inherited: readonly string[];
  /** False if it only sees an earlier revision's rollout through, and so has no hooks and no record. */
  changesSomething: boolean;
  hasRecord: boolean;
}

export type PlannedStep = { id: string; title: string } & (
  | { kind: "write"; changes: Member[]; unplanned: Unplanned[] }
  | { kind: "hook"; hook: HeldHook }
  /** Nothing follows the one that `isLast`. Any other is stopped by a change of its wave that is `rejected`. */
  | { kind: "health"; objects: Held[]; isLast: boolean; rejected?: Member | undefined }
  | { kind: "cleanup"; hooks: HeldHook[] }
  | { kind: "record" }
);

/** A revision's way into the cluster, in order, and what runs if that fails. Within a `write`, `partsOf` orders kinds. */
export function stepsOf(facts: RevisionFacts): { steps: PlannedStep[]; onFailure: PlannedStep[] } {
  const hooks = (phase: HookPhase): HeldHook[] => (facts.changesSomething ? hooksIn(facts, phase) : []);
  const [pre, sync, post, fail] = [hooks("pre"), hooks("sync"), hooks("post"), hooks("fail")];
  const objects = new Map(facts.held.filter(({ hook }) => hook === null).map((object) => [object.id, object]));
  const isEarly = ({ objectId, verdict }: Member): boolean =>
    verdict === "create" && comesBefore(pre, objects.get(objectId), facts.chartDefinitions);
  const early = new Set(facts.changes.filter(isEarly));
  const changes = facts.changes.filter((change) => !early.has(change));
  const byHelm = ({ deployer }: Hook): boolean => deployer === "helm";
  const byArgo = ({ deployer }: Hook): boolean => deployer === "argo";
  const written = facts.changes.filter(({ state }) => state !== "rejected").map(({ objectId }) => objectId);
  const watched = [...new Set([...written, ...facts.inherited])].flatMap((id) => objects.get(id) ?? []);

  const steps: PlannedStep[] = [
    ...writing("write-first", "Create what the hooks need", [...early], []),
    ...running(pre),
    ...cleaning("pre", pre.filter(byHelm)),
    ...wavesOf({ ...facts, changes }, objects, sync, post.some(byArgo)),
    ...running(post),
    ...cleaning("post", [...[...pre, ...sync].filter(byArgo), ...post]),
  ];
  if (facts.changesSomething && facts.hasRecord)
    steps.push({ kind: "record", id: "record", title: "Store Helm's release record" });
  if (watched.length > 0)
    steps.push({ kind: "health", id: "health", title: "Wait until healthy", objects: watched, isLast: true });
  return { steps, onFailure: [...running(fail), ...cleaning("fail", fail)] };
}

/** Each wave but the last is followed by a wait, whether or not it changes. With `waitsAtEnd`, so is the last. */
function wavesOf(
  { changes, unplanned }: RevisionFacts,
  objects: Map<string, Held>,
  hooks: HeldHook[],
  waitsAtEnd: boolean,
): PlannedStep[] {
  const byWave = groupBy([...objects.values()], ({ manifest }) => String(waveOf(manifest)));
  const waveOfId = (id: string): number => waveOf(objects.get(id)?.manifest ?? null);
  const writes = changes.filter(({ verdict }) => verdict !== "delete");
  const stuck = unplanned.filter(({ id }) => objects.has(id));
  const busy = new Set([
    ...writes.map(({ objectId }) => waveOfId(objectId)),
    ...stuck.map(({ id }) => waveOfId(id)),
    ...hooks.map(({ weight }) => weight),
  ]);
  const all = [...new Set([...[...byWave.keys()].map(Number), ...busy])].sort((a, b) => a - b);
  const last = busy.size > 0 ? Math.max(...busy) : (all[0] ?? 0);
  const leftOut = new Set(stuck.map(({ id }) => id));

  return (all.length > 0 ? all : [last]).flatMap((wave): PlannedStep[] => {
    const own = writes.filter(({ objectId }) => waveOfId(objectId) === wave);
    // Deletes come after every other write.
    if (wave === last) own.push(...changes.filter(({ verdict }) => verdict === "delete"));
    const blocked = stuck.filter(({ id }) => waveOfId(id) === wave);
    const what = own.length > 0 ? plural(own.length, "change") : plural(blocked.length, "object");
    const awaited = (byWave.get(String(wave)) ?? []).filter(({ id }) => !leftOut.has(id));
    const rejected = own.find(({ state, verdict }) => state === "rejected" && verdict !== "delete");
    const title = all.length > 1 ? `Wait until wave ${wave} is healthy` : "Wait until the objects are healthy";
    return [
      ...writing(`write-${wave}`, all.length > 1 ? `Write wave ${wave}: ${what}` : `Write ${what}`, own, blocked),
      ...running(hooks.filter(({ weight }) => weight === wave)),
      ...((wave < last || waitsAtEnd) && awaited.length > 0
        ? [{ kind: "health", id: `health-${wave}`, title, objects: awaited, isLast: false, rejected } as const]
        : []),
    ];
  });
}

/** Helm goes by weight, name and kind, and Argo CD by wave, kind and name. */
function hooksIn({ held, operation }: RevisionFacts, phase: HookPhase): HeldHook[] {
  const hooks = held.flatMap((object) => {
    const hook = object.hook === phase ? hookOf(object.manifest) : null;
    const event = hook && eventOf(hook, phase, operation);
    return hook && event ? [{ ...object, ...hook, event }] : [];
  });
  const isHelms = hooks.every(({ deployer }) => deployer === "helm");
  const compare = (a: string, b: string): number => Number(a > b) - Number(a < b);
  return hooks.sort((a, b) => {
    const [byName, byKind] = [compare(a.ref.name, b.ref.name), tierOf(a.ref) - tierOf(b.ref)];
    const byRest = isHelms ? byName || byKind : byKind || byName;
    return a.weight - b.weight || byRest || compare(a.ref.kind + a.id, b.ref.kind + b.id);
  });
}

/** A hook could never run before its own namespace or kind is there. */
function comesBefore(hooks: HeldHook[], object: Held | undefined, chartDefinitions: readonly string[]): boolean {
  if (!object || hooks.length === 0) return false;
  if (groupKindOf(object.ref) === "Namespace") return hooks.some(({ ref }) => ref.namespace === object.ref.name);
  const defined = definitionIn(object.manifest)?.groupKind;
  return chartDefinitions.includes(object.id) || hooks.some(({ ref }) => groupKindOf(ref) === defined);
}

function writing(id: string, title: string, changes: Member[], unplanned: Unplanned[]): PlannedStep[] {
  return changes.length + unplanned.length > 0 ? [{ kind: "write", id, title, changes, unplanned }] : [];
}

function running(hooks: HeldHook[]): PlannedStep[] {
  return hooks.map((hook) => ({ kind: "hook", id: hook.id, title: `Run the ${hook.event} hook`, hook }));
}

function cleaning(phase: HookPhase, all: HeldHook[]): PlannedStep[] {
  const hooks = all.filter(({ deletions }) => deletions.includes("succeeded"));
  const title = `Delete ${plural(hooks.length, "finished hook")}`;
  return hooks.length > 0 ? [{ kind: "cleanup", id: `cleanup-${phase}`, title, hooks }] : [];
}
