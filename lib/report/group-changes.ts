import { parsePath, printPath } from "../manifest/field-path";
import { groupBy } from "../manifest/group-by";
import { describeRef, groupKindOf } from "../manifest/identity";
import { listOf } from "../text/wording";
import { countObjects, type OfObject } from "./count-objects";
import { linesOf } from "./group-lines";
import type { CountedImpact, Group, GroupedChanges, Risk } from "./group-schemas";
import type { ChangeSummary } from "./group-summary";

/** Up to this many distinct changes can be read one by one. Past it, similar ones fold. */
const READABLE_ROWS = 20;
/** Folding two rows into one that has to be opened saves nothing. */
const SMALLEST_FOLD = 3;

export interface Member extends OfObject {
  id: string;
  change: ChangeSummary;
}

type Some<Item> = [Item, ...Item[]];
/** Members that make an identical change. */
type Twins = Some<Member>;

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
  ["replaces-kept", ["caution", "kept value is replaced", "kept values are replaced"]],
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
  ["hook", ["caution", "hook runs", "hooks run"]],
  ["restart", ["caution", "workload restarts", "workloads restart"]],
  ["scale", ["caution", "workload scales", "workloads scale"]],
  ["other", ["caution", "object has another impact", "objects have other impacts"]],
  ["warning", ["caution", "plan has a warning", "plans have warnings"]],
  ["unverified", ["caution", "plan is unverified", "plans are unverified"]],
  ["body", ["routine", "object changes its content", "objects change their content"]],
  ["failure-hook", ["routine", "hook runs if a step fails", "hooks run if a step fails"]],
  ["renamed", ["routine", "generated object changes", "generated objects change"]],
  ["create", ["routine", "object is created", "objects are created"]],
  ["metadata", ["routine", "object changes only metadata", "objects change only metadata"]],
  ["labels", ["routine", "object changes only labels", "objects change only labels"]],
  ["label", ["routine", "object changes only a label", "objects change only a label"]],
]);
const ORDER = [...CONSEQUENCES.keys()];

/** Puts each member in exactly one group. The result does not depend on the members' order. */
export function groupChanges(all: readonly Member[]): GroupedChanges {
  const replaced = replacedDeletes(all);
  const absorbed = new Set(replaced.values());
  const members = all.filter((member) => !absorbed.has(member));
  const named = members.map((member) => ({ member, name: `${describeRef(member.object)} ${member.id}` }));
  const sorted = named.sort((a, b) => (a.name < b.name ? -1 : 1)).map(({ member }) => member);
  const distinct = partition(sorted, samenessOf);
  const families = partition(distinct, ([member]) => likenessOf(member));
  const folds = (family: Twins[]): boolean => distinct.length > READABLE_ROWS && family.length >= SMALLEST_FOLD;
  const rows = families.flatMap((family) => (folds(family) ? [family] : family.map((twins): Some<Twins> => [twins])));
  return {
    groups: rows
      .map((row) => ({
        group: asRenaming(groupOf(row), row[0][0], replaced.get(row[0][0])),
        rank: gravityOf(row[0][0]).rank,
      }))
      .sort((a, b) => a.rank - b.rank || a.group.reconciliationIds.length - b.group.reconciliationIds.length)
      .map(({ group }) => group),
    impacts: countImpacts(members),
  };
}

/** By the create that takes over from it, each delete that has no other consequence. */
function replacedDeletes(members: readonly Member[]): Map<Member, Member> {
  const deletes = members.filter(
    ({ change }) =>
      change.verdict === "delete" &&
      change.warnings.length === 0 &&
      change.impacts.every(({ kind }) => kind === "delete"),
  );
  const byName = new Map(deletes.map((member) => [describeRef(member.object), member]));
  const pairs = new Map<Member, Member>();
  for (const member of members
    .filter(({ change }) => change.replaces !== undefined)
    .sort((a, b) => (a.id < b.id ? -1 : 1))) {
    const name = describeRef({ ...member.object, name: member.change.replaces ?? "" });
    const old = byName.get(name);
    if (old) pairs.set(member, old);
    byName.delete(name);
  }
  return pairs;
}

/** A create that takes over from another object reads as an update, and shares its row with that one's delete. */
function asRenaming(group: Group, { object, change }: Member, deleted: Member | undefined): Group {
  if (change.replaces === undefined) return group;
  const ids = [...group.reconciliationIds, ...(deleted ? [deleted.id] : [])];
  const deletion = deleted ? [{ kind: "delete", message: `${change.replaces} is deleted.` }] : [];
  return {
    ...group,
    title: `${describeRef(object)} replaces ${change.replaces}`,
    verdict: "update",
    reconciliationIds: ids,
    variants: [ids],
    impacts: [...group.impacts, ...deletion],
  };
}

/** What a row states once, and so has to hold for all its members. Null for a change that always stands alone. */
function footingOf({ object, change }: Member): unknown[] | null {
  const { verdict, verified, impacts, warnings } = change;
  if (verdict === "recreate" || verdict === "delete" || change.replaces !== undefined) return null;
  return [verdict, verified, impacts, warnings, verdict === "create" ? groupKindOf(object) : null, object.hook ?? null];
}

function samenessOf(member: Member): string | null {
  const footing = footingOf(member);
  return footing && member.change.hash && JSON.stringify([footing, member.change.hash]);
}

/** Labels and annotations mean the same on every kind. Other fields do not. */
function likenessOf(member: Member): string | null {
  const { reach, areasHash } = member.change;
  const footing = footingOf(member);
  return footing && JSON.stringify([footing, areasHash, reach === "body" ? groupKindOf(member.object) : null]);
}

/** An item with a null key is on its own. */
function partition<Item>(items: readonly Item[], keyOf: (item: Item) => string | null): Some<Item>[] {
  return [...groupBy(items, (item) => keyOf(item) ?? item).values()];
}

function groupOf(row: Some<Twins>): Group {
  const [first, ...others] = row.flat() as Some<Member>;
  const { verdict, verified, impacts, warnings } = first.change;
  const variants = row.map((twins) => twins.map(({ id }) => id));
  return {
    title: titleOf([first, ...others]),
    reconciliationIds: variants.flat(),
    variants,
    verdict,
    verified,
    risk: gravityOf(first).risk,
    impacts,
    warnings,
    ...linesOf(row.map((twins) => ({ change: twins[0].change, objects: twins.length }))),
  };
}

/** One object goes by its name; several go by what they have in common. */
function titleOf(members: Some<Member>): string {
  const [{ object, change }] = members;
  const count = countObjects(members);
  if (count === 1) return describeRef(object) + (members.length > 1 ? `, ${members.length} times` : "");
  const isOneKind = members.every((member) => member.object.kind === object.kind);
  return `${count} ${isOneKind ? pluralOf(object.kind) : "objects"} ${object.hook ? "run as hooks" : predicateOf(change)}`;
}

function predicateOf({ verdict, reach, areas, editCount }: ChangeSummary): string {
  if (verdict === "create") return "are created";
  const names = [...new Set(areas.map(lastNameOf))];
  if (reach === "body") return `change ${listOf(names, 3)}`;
  if (reach === "metadata") return "change only metadata";
  return editCount === 1 ? "change only a label" : "change only labels";
}

function lastNameOf(area: string): string {
  const path = parsePath(area.replaceAll("[*]", "[0]")).filter((step) => "field" in step);
  return printPath(path.length > 2 ? path.slice(-1) : path);
}

function pluralOf(kind: string): string {
  if (/[^aeiou]y$/.test(kind)) return `${kind.slice(0, -1)}ies`;
  if (/(ss|us|x|ch|sh)$/.test(kind)) return `${kind}es`;
  return kind.endsWith("s") ? kind : `${kind}s`;
}

function consequencesOf({ object, change }: Member): Set<string> {
  const { verdict, verified, impacts, warnings, reach, editCount } = change;
  const kinds = new Set(impacts.map(({ kind }) => (CONSEQUENCES.has(kind) ? kind : "other")));
  if (object.hook) kinds.add(object.hook === "fail" ? "failure-hook" : "hook");
  else if (verdict !== "update") kinds.add(change.replaces === undefined ? verdict : "renamed");
  else if (kinds.size === 0) kinds.add(reach === "labels" && editCount === 1 ? "label" : reach);
  if (!verified) kinds.add("unverified");
  // Every hook has one warning, which says what is deleted for it.
  else if (warnings.length > (object.hook ? 1 : 0)) kinds.add("warning");
  return kinds;
}

/** A change's gravest consequence. A lower `rank` is graver. */
function gravityOf(member: Member): { rank: number; risk: Risk } {
  const kinds = consequencesOf(member);
  const rank = ORDER.findIndex((kind) => kinds.has(kind));
  return { rank, risk: CONSEQUENCES.get(ORDER[rank] ?? "")?.[0] ?? "caution" };
}

/** Nearly all drift has one of these, so they do not tell one risk from another. */
const OF_ANY_DRIFT = ["reverts-hand-edit", "reverts-deletion", "written-back"];

/** The gravest of these, in fixed words. A higher `gravity` is graver. */
export function worstImpact(
  impacts: readonly { kind: string }[],
): { kind: string; gravity: number; risk: Risk; message: string } | null {
  const kind = ORDER.find((each) => !OF_ANY_DRIFT.includes(each) && impacts.some((impact) => impact.kind === each));
  const [risk, message] = CONSEQUENCES.get(kind ?? "") ?? [];
  return kind && risk && message ? { kind, gravity: ORDER.length - ORDER.indexOf(kind), risk, message } : null;
}

/** One object's consequence in fixed words, which say nothing of its values. */
export function describeConsequence(kind: string): string {
  return `The ${CONSEQUENCES.get(kind)?.[1] ?? "object has another impact"}.`;
}

/** How many objects have each consequence. Every change counts towards at least one. */
function countImpacts(members: readonly Member[]): CountedImpact[] {
  const all = members.map((member) => ({ ...member, kinds: consequencesOf(member) }));
  return [...CONSEQUENCES].flatMap(([kind, [risk, one, many]]) => {
    const count = countObjects(all.filter(({ kinds }) => kinds.has(kind)));
    return count > 0 ? [{ kind, count, risk, message: `${count} ${count === 1 ? one : many}` }] : [];
  });
}
