import { diffArrays } from "diff";
import { entriesAt, isObject, textAt, type Json } from "@/lib/manifest/json";
import { canonicalJson } from "@/lib/manifest/json-text";
import type { Mark, Side, Sides } from "./marks";

export type Pair<T> = Partial<Sides<T>>;

// Past this many edits a minimal diff costs seconds, and is no easier to read than two blocks.
const MAX_EDITS = 2000;
const MAX_LIKENESSES = 10_000;

/** Indexes into both lists, in reading order. Equal entries share a pair; every other one stands alone. */
export function pairEqual<T>(observed: T[], desired: T[]): Pair<number>[] {
  const runs = diffArrays(observed, desired, { maxEditLength: MAX_EDITS }) ?? [
    { value: observed, removed: true, added: false },
    { value: desired, removed: false, added: true },
  ];
  const next = { observed: 0, desired: 0 };
  return runs.flatMap(({ value, added, removed }) =>
    value.map(() => ({
      observed: added ? undefined : next.observed++,
      desired: removed ? undefined : next.desired++,
    })),
  );
}

/** Says which items of two lists belong on the same lines. Unless order counts, observed items move to their partners. */
export function pairItems(items: Sides<Json[]>, marks: Pair<Mark>, orderCounts: boolean): Pair<number>[] {
  const partners = findPartners(items, marks);
  const wanted = items.observed.map((_, index) => partners.get(index));
  if (orderCounts) return pairEqual(wanted, [...items.desired.keys()]);

  const observedOf = new Map([...partners].map(([observed, desired]) => [desired, observed]));
  const loneFrom = (start: number): Pair<number>[] => {
    const lone: Pair<number>[] = [];
    for (let index = start; index < wanted.length && wanted[index] === undefined; index++)
      lone.push({ observed: index });
    return lone;
  };
  const rest = items.desired.flatMap((_, desired) => {
    const observed = observedOf.get(desired);
    return [{ observed, desired }, ...(observed === undefined ? [] : loneFrom(observed + 1))];
  });
  return [...loneFrom(0), ...rest];
}

/** From the surest evidence to the weakest: the plan's paths, equality, a name, likeness, and being maps in order. */
function findPartners(items: Sides<Json[]>, marks: Pair<Mark>): Map<number, number> {
  const candidates = (side: Side): Map<number, Json> =>
    new Map([...items[side].entries()].filter(([index]) => !marks[side]?.children.get(index)?.field));
  const free = { observed: candidates("observed"), desired: candidates("desired") };
  const partners = new Map<number, number>();
  const taken = new Set<number>();

  function join(observed: number, desired: number | undefined): void {
    if (desired === undefined || taken.has(desired)) return;
    partners.set(observed, desired);
    taken.add(desired);
    free.observed.delete(observed);
    free.desired.delete(desired);
  }

  function joinBy(keyOf: (item: Json) => string | undefined): void {
    if (free.observed.size === 0) return;
    const queues = new Map<string | undefined, number[]>();
    for (const [index, item] of free.desired) {
      const key = keyOf(item);
      if (key !== undefined) queues.set(key, [...(queues.get(key) ?? []), index]);
    }
    if (queues.size > 0) for (const [index, item] of free.observed) join(index, queues.get(keyOf(item))?.shift());
  }

  for (const index of items.observed.keys()) join(index, marks.observed?.children.get(index)?.partner);
  joinBy(canonicalJson);
  joinBy((item) => textAt(item, "name"));
  for (const { observed, desired } of alike(free)) if (free.observed.has(observed)) join(observed, desired);
  joinBy((item) => (isObject(item) ? "map" : undefined));
  return partners;
}

/** Pairs of maps that share entries, such as two versions of an RBAC rule: those that share the most text first. */
function alike(items: Sides<Map<number, Json>>): Sides<number>[] {
  const count = items.observed.size * items.desired.size;
  if (count < 2 || count > MAX_LIKENESSES) return [];
  const entriesOf = (side: Side): [number, Set<string>][] =>
    [...items[side]].map(([index, item]) => [index, new Set(entriesAt(item).map(canonicalJson))]);
  const candidates = entriesOf("desired");
  return entriesOf("observed")
    .flatMap(([observed, own]) =>
      candidates.map(([desired, other]) => {
        const shared = [...own].reduce((sum, entry) => sum + (other.has(entry) ? entry.length : 0), 0);
        return { observed, desired, shared };
      }),
    )
    .filter(({ shared }) => shared > 0)
    .sort((a, b) => b.shared - a.shared);
}
