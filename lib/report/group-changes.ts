import { groupBy } from "../manifest/group-by";
import { describeRef, groupKindOf, type ObjectRef } from "../manifest/identity";
import { countImpacts, gravityOf } from "./group-impacts";
import { linesOf } from "./group-lines";
import type { Group, GroupedChanges } from "./group-schemas";
import type { ChangeSummary } from "./group-summary";
import { titleOf } from "./group-title";

export { changeOf, type ChangeSummary } from "./group-summary";

/** Up to this many distinct changes can be read one by one. Past it, similar ones fold. */
const READABLE_ROWS = 20;
/** Folding two rows into one that has to be opened saves nothing. */
const SMALLEST_FOLD = 3;

export interface Member {
  id: string;
  object: ObjectRef;
  change: ChangeSummary;
}

type Some<Item> = [Item, ...Item[]];
/** Members that make an identical change. */
type Twins = Some<Member>;

/** Puts each member in exactly one group. The result does not depend on the members' order. */
export function groupChanges(members: readonly Member[]): GroupedChanges {
  const named = members.map((member) => ({ member, name: `${describeRef(member.object)} ${member.id}` }));
  const sorted = named.sort((a, b) => (a.name < b.name ? -1 : 1)).map(({ member }) => member);
  const distinct = partition(sorted, samenessOf);
  const families = partition(distinct, ([member]) => likenessOf(member));
  const folds = (family: Twins[]): boolean => distinct.length > READABLE_ROWS && family.length >= SMALLEST_FOLD;
  const rows = families.flatMap((family) => (folds(family) ? [family] : family.map((twins): Some<Twins> => [twins])));
  return {
    groups: rows
      .map((row) => ({ group: groupOf(row), rank: gravityOf(row[0][0].change).rank }))
      .sort((a, b) => a.rank - b.rank || a.group.reconciliationIds.length - b.group.reconciliationIds.length)
      .map(({ group }) => group),
    impacts: countImpacts(members.map(({ change }) => change)),
  };
}

/** What a row states once, and so has to hold for all its members. Null for a change that always stands alone. */
function footingOf({ object, change }: Member): unknown[] | null {
  const { verdict, verified, impacts, warnings } = change;
  if (verdict === "recreate" || verdict === "delete") return null;
  return [verdict, verified, impacts, warnings, verdict === "create" ? groupKindOf(object) : null];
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
    title: titleOf([first.object, ...others.map(({ object }) => object)], first.change),
    reconciliationIds: variants.flat(),
    variants,
    verdict,
    verified,
    risk: gravityOf(first.change).risk,
    impacts,
    warnings,
    ...linesOf(row.map((twins) => ({ change: twins[0].change, objects: twins.length }))),
  };
}
