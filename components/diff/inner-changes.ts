import { printPath, type FieldPath } from "@/lib/manifest/field-path";
import { entriesAt, equal, get, isObject, type Json } from "@/lib/manifest/json";
import { pairLines, spreadJson } from "./long-text";
import { pairItems, type Pair } from "./pair-items";

export interface InnerChange extends Pair<Json> {
  /** A path inside the value, and a line inside a string. Empty for a string that has one line. */
  where: string;
}

/** The smallest parts in which two values differ, paired as the diff pairs them. */
export function innerChanges(values: Pair<Json>, path: FieldPath = []): InnerChange[] {
  const { observed, desired } = values;
  if (equal(observed, desired)) return [];
  if (isObject(observed) && isObject(desired)) {
    const keys = new Set([...entriesAt(observed), ...entriesAt(desired)].map(([key]) => key));
    return [...keys].flatMap((field) =>
      innerChanges({ observed: get(observed, field), desired: get(desired, field) }, [...path, { field }]),
    );
  }
  if (Array.isArray(observed) && Array.isArray(desired)) {
    return pairItems({ observed, desired }, {}, true).flatMap((pair) =>
      innerChanges({ observed: observed[pair.observed ?? -1], desired: desired[pair.desired ?? -1] }, [
        ...path,
        { index: pair.desired ?? pair.observed ?? 0 },
      ]),
    );
  }
  const where = printPath(path);
  if (typeof observed !== "string" || typeof desired !== "string") return [{ where, ...values }];

  const spread = spreadJson(values);
  const [from, to] = [spread?.observed ?? observed.split("\n"), spread?.desired ?? desired.split("\n")];
  if (from.length === 1 && to.length === 1) return [{ where, ...values }];
  return pairLines(from, to)
    .map((pair) => ({
      where: spread ? where : `${where} line ${(pair.desired ?? pair.observed ?? 0) + 1}`.trim(),
      observed: from[pair.observed ?? -1],
      desired: to[pair.desired ?? -1],
    }))
    .filter((change) => change.observed !== change.desired);
}
