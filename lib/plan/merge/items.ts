import { UNORDERED_LISTS } from "../../kinds/lists";
import type { Json } from "../../manifest/json";
import { propose } from "./outcome";
import { pairItems, type Pair } from "./pair-items";
import type { Merged, Site } from "./site";

/** Merges two lists item by item. Either may be missing. */
export function mergeItems(site: Site): Merged {
  const { shape } = site;
  const pairs = pairItems(site);
  const wanted = pairs.filter((pair) => pair.desiredIndex !== undefined);
  const common = wanted.filter((pair) => pair.observedIndex !== undefined);
  const inLiveOrder = common.toSorted(byObservedIndex);

  const isSet = shape.form === "list" && !shape.atomic && shape.listKeys.length === 0;
  const ordered = !isSet && !UNORDERED_LISTS.has(shape.row ?? "");
  const reordered = ordered && common.some((pair, index) => pair !== inLiveOrder[index]);
  const order = reordered ? propose(site, "Its items are in another order, and their order matters.").differences : [];
  const standIns = new Map(common.map((pair, index) => [pair, inLiveOrder[index]]));
  const sequence = order.some(({ written }) => written) ? wanted : wanted.map((pair) => standIns.get(pair) ?? pair);

  const differences = pairs.flatMap(({ merged, desiredIndex, observedIndex }) =>
    ordered && observedIndex === undefined
      ? merged.differences.map((difference) => ({ ...difference, position: desiredIndex }))
      : merged.differences,
  );
  return {
    value: interleave(sequence, pairs),
    differences: [...order, ...differences],
    held: pairs.some(({ merged }) => merged.held),
  };
}

function byObservedIndex(a: Pair, b: Pair): number {
  return (a.observedIndex ?? 0) - (b.observedIndex ?? 0);
}

/** Others' items keep their places. Desired's fill the rest in the given order, each new one after its predecessor. */
function interleave(sequence: readonly Pair[], pairs: readonly Pair[]): Json[] {
  const queue = [...sequence];
  const takeNew = (): Pair[] => {
    const next = queue.findIndex((pair) => pair.observedIndex !== undefined);
    return queue.splice(0, next < 0 ? queue.length : next);
  };
  const placed = pairs
    .filter((pair) => pair.observedIndex !== undefined)
    .sort(byObservedIndex)
    .flatMap((slot) => {
      if (slot.desiredIndex !== undefined) return [...takeNew(), ...queue.splice(0, 1), ...takeNew()];
      return slot.merged.value === undefined ? takeNew() : [slot];
    });
  return [...placed, ...queue].map(({ merged }) => merged.value).filter((value) => value !== undefined);
}
