import { diffArrays } from "diff";
import { SHARED_LISTS } from "../../kinds/structure";
import { entriesAt, equal, get, isObject, listAt, type Json } from "../../manifest/json";
import { triggers } from "../difference";
import { indexItems } from "../locate";
import { siteBelow, type Merged, type Site } from "./site";
import { traceItems } from "./trace-items";

/** One item of either list, or of both, and what the merge makes of it. */
export interface Pair {
  desiredIndex?: number;
  observedIndex?: number;
  merged: Merged;
}

/** Past this many edits, two atomic lists are paired by position and not by likeness. */
const MAX_EDITS = 200;

/** Pairs the items of two lists: all of desired's in their order, then those that only observed has. */
export function pairItems(site: Site): Pair[] {
  return pairByIdentity(site) ?? pairByLikeness(site);
}

function pairByIdentity(site: Site): Pair[] | null {
  const { shape } = site;
  const [desired, observed] = [listAt(site.desired), listAt(site.observed)];
  const [wanted, live] = [indexItems(shape, desired), indexItems(shape, observed)];
  if (!wanted || !live) return null;
  const finder = (list: Json | undefined): ((name: string) => Json | undefined) => {
    const indexed = list === site.desired ? wanted : indexItems(shape, listAt(list));
    return (name) => listAt(list)[indexed?.get(name)?.index ?? -1];
  };
  const [earlier, witnesses] = [finder(site.earlier), site.witnesses.map(finder)];

  return [...new Map([...wanted, ...live])].map(([name, { step }]) => {
    const [desiredIndex, observedIndex] = [wanted.get(name)?.index, live.get(name)?.index];
    const sides = { desired: desired[desiredIndex ?? -1], observed: observed[observedIndex ?? -1] };
    const child = siteBelow(site, {
      desired: sides.desired,
      observed: sides.observed,
      move: { step, position: desiredIndex ?? observedIndex, item: sides.desired ?? sides.observed },
      shape: shape.item(),
      earlier: earlier(name),
      witnesses: witnesses.map((witness) => witness(name)),
      ownedWithParent: (shape.row ?? "") in SHARED_LISTS,
    });
    return { desiredIndex, observedIndex, merged: site.context.merge(child) };
  });
}

/** Items without an identity pair with one that needs no change, else by history, by name, or with their neighbour. */
function pairByLikeness(site: Site): Pair[] {
  const [desired, observed] = [listAt(site.desired), listAt(site.observed)];
  const origins = traceItems(listAt(site.earlier), observed);
  const pairOf = pairMaker(site, origins);
  const settled = (d: number | undefined, o: number): boolean =>
    (d !== undefined && equal(desired[d], observed[o])) || !pairOf(d, o).merged.differences.some(triggers);

  const partners = new Map<number, number>();
  const gaps = commonRuns(observed.length, desired.length, settled, partners);
  const unpaired = new Set(observed.keys());
  for (const o of partners.values()) unpaired.delete(o);
  const pairUp = (fits: (d: number, o: number) => boolean): void => {
    for (const d of desired.keys()) {
      const partner = partners.has(d) ? undefined : [...unpaired].find((o) => fits(d, o));
      if (partner !== undefined && unpaired.delete(partner)) partners.set(d, partner);
    }
  };
  if (gaps) pairUp(settled);
  const areFree = (d: number, o: number): boolean =>
    !isSpared(pairOf(undefined, o)) && !isKeptOut(pairOf(d, undefined));
  pairUp((d, o) => equal(desired[d], origins[o]) && areFree(d, o));
  pairUp((d, o) => get(desired[d], "name") !== undefined && equal(get(desired[d], "name"), get(observed[o], "name")));
  pairUp((d, o) => gaps?.desired[d] === gaps?.observed[o] && areFree(d, o));

  return [...desired.map((_, d) => pairOf(d, partners.get(d))), ...[...unpaired].map((o) => pairOf(undefined, o))];
}

/** An item that stays on its own account, as one does that a controller or admission added, or a rule ignores. */
function isSpared({ merged }: Pair): boolean {
  return merged.differences.every((difference) => !difference.written);
}

/** An item of the manifest that a rule lets the cluster do without. */
function isKeptOut({ merged }: Pair): boolean {
  return merged.differences.every((difference) => difference.class === "ignored");
}

/** Fills `partners` with the longest common sequence, and numbers each item by the gap in it where it lies. */
function commonRuns(
  observedLength: number,
  desiredLength: number,
  settled: (d: number, o: number) => boolean,
  partners: Map<number, number>,
): { desired: number[]; observed: number[] } | null {
  const positions = (length: number): number[] => Array.from({ length }, (_, index) => index);
  const runs = diffArrays(positions(observedLength), positions(desiredLength), {
    comparator: (o, d) => settled(d, o),
    maxEditLength: MAX_EDITS,
  });
  if (!runs) return null;
  const gaps = { desired: [] as number[], observed: [] as number[] };
  for (const { added, removed, count } of runs) {
    for (let n = 0; n < count; n++) {
      if (!added && !removed) partners.set(gaps.desired.length, gaps.observed.length);
      if (!removed) gaps.desired.push(partners.size);
      if (!added) gaps.observed.push(partners.size);
    }
  }
  return gaps;
}

function pairMaker(
  site: Site,
  origins: readonly (Json | undefined)[],
): (d: number | undefined, o: number | undefined) => Pair {
  const [desired, observed] = [listAt(site.desired), listAt(site.observed)];
  const witnesses = site.witnesses.map((witness) => counterparts(desired, listAt(witness)));
  const pairs = new Map<string, Pair>();

  const make = (d: number | undefined, o: number | undefined): Pair => {
    const [wanted, live] = [desired[d ?? -1], observed[o ?? -1]];
    const child = siteBelow(site, {
      move: { step: { index: d ?? o ?? 0 }, position: d ?? o, item: wanted ?? live },
      observedStep: { index: o ?? d ?? 0 },
      shape: site.shape.item(),
      desired: wanted,
      observed: live,
      earlier: o === undefined ? listAt(site.earlier).find((item) => equal(item, wanted)) : origins[o],
      witnesses: witnesses
        .map(({ ofDesired, extras }) => (d === undefined ? extras.find((extra) => equal(extra, live)) : ofDesired[d]))
        .filter((witness) => witness !== undefined),
      ownedWithParent: true,
    });
    return { desiredIndex: d, observedIndex: o, merged: site.context.merge(child) };
  };
  return (d, o) => {
    const key = `${d ?? ""}:${o ?? ""}`;
    const pair = pairs.get(key) ?? make(d, o);
    pairs.set(key, pair);
    return pair;
  };
}

/** What the server made of each desired item, and the items that it added. */
function counterparts(desired: Json[], answered: Json[]): { ofDesired: (Json | undefined)[]; extras: Json[] } {
  if (answered.length === desired.length) return { ofDesired: answered, extras: [] };
  const extras = [...answered];
  const ofDesired = desired.map((item) => {
    const position = extras.findIndex((candidate) => contains(candidate, item));
    return position < 0 ? undefined : extras.splice(position, 1)[0];
  });
  return { ofDesired, extras };
}

/** Whether `value` has everything that `part` has. */
function contains(value: Json | undefined, part: Json): boolean {
  if (Array.isArray(part)) return Array.isArray(value) && part.every((item, index) => contains(value[index], item));
  if (!isObject(part)) return equal(value, part);
  return isObject(value) && entriesAt(part).every(([key, child]) => contains(get(value, key), child));
}
