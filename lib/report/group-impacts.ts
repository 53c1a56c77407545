import type { CountedImpact, Risk } from "./group-schemas";
import type { ChangeSummary } from "./group-summary";

type Wording = [risk: Risk, one: string, many: string];

/** The gravest first. Besides the planner's impacts, it has what follows from a verdict or from where the edits are. */
const CONSEQUENCES = new Map<string, Wording>([
  ["data-loss", ["danger", "object may lose data", "objects may lose data"]],
  ["deletes-wanted", ["danger", "delete takes along wanted objects", "deletes take along wanted objects"]],
  [
    "deletes-contents",
    ["danger", "namespace or CRD goes with its contents", "namespaces or CRDs go with their contents"],
  ],
  ["deletes-managed", ["danger", "object takes along what it deployed", "objects take along what they deployed"]],
  ["delete", ["danger", "object is deleted", "objects are deleted"]],
  ["recreate", ["danger", "object is deleted and created again", "objects are deleted and created again"]],
  ["recreate-loses", ["danger", "object loses live values", "objects lose live values"]],
  ["scale-to-zero", ["danger", "workload scales to zero", "workloads scale to zero"]],
  ["version-retired", ["danger", "CRD stops serving a version", "CRDs stop serving a version"]],
  ["reverts-hand-edit", ["caution", "hand edit is reverted", "hand edits are reverted"]],
  ["reverts-deletion", ["caution", "deletion is undone", "deletions are undone"]],
  ["access-gained", ["caution", "role or binding gains access", "roles or bindings gain access"]],
  ["access-changed", ["caution", "role aggregates other roles", "roles aggregate other roles"]],
  ["access-lost", ["caution", "role or binding loses access", "roles or bindings lose access"]],
  ["service-selector", ["caution", "Service selects other pods", "Services select other pods"]],
  ["service-type", ["caution", "Service changes type", "Services change type"]],
  ["service-address", ["caution", "Service changes address", "Services change address"]],
  ["written-back", ["caution", "change will probably be written back", "changes will probably be written back"]],
  ["claims-unchanged", ["caution", "StatefulSet keeps its old claims", "StatefulSets keep their old claims"]],
  ["finalizer", ["caution", "object waits for a finalizer", "objects wait for a finalizer"]],
  ["restart", ["caution", "workload restarts", "workloads restart"]],
  ["scale", ["caution", "workload scales", "workloads scale"]],
  ["other", ["caution", "object has another impact", "objects have other impacts"]],
  ["warning", ["caution", "plan has a warning", "plans have warnings"]],
  ["unverified", ["caution", "plan is unverified", "plans are unverified"]],
  ["body", ["routine", "object changes its content", "objects change their content"]],
  ["create", ["routine", "object is created", "objects are created"]],
  ["metadata", ["routine", "object changes only metadata", "objects change only metadata"]],
  ["labels", ["routine", "object changes only labels", "objects change only labels"]],
  ["label", ["routine", "object changes only a label", "objects change only a label"]],
]);
const ORDER = [...CONSEQUENCES.keys()];

function consequencesOf({ verdict, verified, impacts, warnings, reach, editCount }: ChangeSummary): Set<string> {
  const kinds = new Set(impacts.map(({ kind }) => (CONSEQUENCES.has(kind) ? kind : "other")));
  if (verdict !== "update") kinds.add(verdict);
  else if (kinds.size === 0) kinds.add(reach === "labels" && editCount === 1 ? "label" : reach);
  if (!verified) kinds.add("unverified");
  else if (warnings.length > 0) kinds.add("warning");
  return kinds;
}

/** A change's gravest consequence. A lower `rank` is graver. */
export function gravityOf(change: ChangeSummary): { rank: number; risk: Risk } {
  const kinds = consequencesOf(change);
  const rank = ORDER.findIndex((kind) => kinds.has(kind));
  return { rank, risk: CONSEQUENCES.get(ORDER[rank] ?? "")?.[0] ?? "caution" };
}

/** How many of the changes have each consequence. Every change counts towards at least one. */
export function countImpacts(changes: readonly ChangeSummary[]): CountedImpact[] {
  const all = changes.map(consequencesOf);
  return [...CONSEQUENCES].flatMap(([kind, [risk, one, many]]) => {
    const count = all.filter((kinds) => kinds.has(kind)).length;
    return count > 0 ? [{ kind, count, risk, message: `${count} ${count === 1 ? one : many}` }] : [];
  });
}
