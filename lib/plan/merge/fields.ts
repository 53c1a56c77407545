import { equal, get, isObject, put, type Json, type JsonObject } from "../../manifest/json";
import { BOOKKEEPING_ANNOTATIONS } from "../bookkeeping";
import { isBlank } from "../emptiness";
import { unselectedByKind, unselectedByRules } from "../unselected";
import { impliedBelow } from "./implied";
import { fieldName, siteBelow, type Merged, type Site } from "./site";

/** Merges two objects field by field. Either may be missing. */
export function mergeFields(site: Site): Merged {
  const { desired, observed, shape } = site;
  const names = new Set(isObject(observed) ? Object.keys(observed) : []);
  if (isObject(desired)) for (const name in desired) names.add(name);
  let unselected: Map<string, string> | undefined;

  const mergeField = (field: string): Merged => {
    const wanted = get(desired, field);
    const stored = get(observed, field);
    const childShape = shape.field(field);
    // Go prints some absent fields as null.
    const live = stored === null && !childShape.keepsNull ? undefined : stored;
    if (equal(wanted, live)) return untouched(stored, false);
    if (isBookkeeping(site, field) || isKeyOfLeftover(site, field)) return untouched(stored, true);
    unselected ??= new Map(unselectedByKind(desired, shape).concat(unselectedByRules(desired, site.rules)));
    const blank = (value: Json | undefined): Json | undefined =>
      live !== undefined && isBlank(value, childShape) ? undefined : value;
    const child = siteBelow(site, {
      move: { step: { field } },
      shape: childShape,
      desired: blank(wanted),
      observed: live,
      earlier: blank(get(site.earlier, field)),
      witnesses: site.witnesses.map(
        (witness) => get(witness, field) ?? (childShape.keepsNull ? get(witness, field) : undefined),
      ),
      implied: site.context.verbatim ? undefined : impliedBelow(site, field),
      unselected: unselected.get(field),
      ownedWithParent: shape.atomic,
      whole: shape.atomic,
    });
    const merged = site.context.merge(child);
    return live === undefined && merged.value === undefined ? { ...merged, value: stored } : merged;
  };

  const value: JsonObject = {};
  const all: Merged = untouched(value, false);
  for (const field of names) {
    const merged = mergeField(field);
    put(value, field, merged.value);
    for (const difference of merged.differences) all.differences.push(difference);
    all.held ||= merged.held;
  }
  return all;
}

function untouched(value: Json | undefined, held: boolean): Merged {
  return { value, differences: [], held };
}

function isBookkeeping(site: Site, field: string): boolean {
  return site.path.length === 2 && fieldName(site) === "annotations" && BOOKKEEPING_ANNOTATIONS.includes(field);
}

/** An item that stays keeps the fields that identify it. */
function isKeyOfLeftover({ desired, path }: Site, field: string): boolean {
  const step = path.at(-1);
  return desired === undefined && step !== undefined && "key" in step && Object.hasOwn(step.key, field);
}
