import { entriesAt, equal, get, objectOf, type Json } from "../../manifest/json";
import { BOOKKEEPING_ANNOTATIONS } from "../bookkeeping";
import { isBlank } from "../emptiness";
import { unselectedByKind, unselectedByRules } from "../unselected";
import { impliedBelow } from "./implied";
import { fieldName, siteBelow, type Merged, type Site } from "./site";

/** Merges two objects field by field. Either may be missing. */
export function mergeFields(site: Site): Merged {
  const { desired, observed, shape } = site;
  const names = new Set([...entriesAt(observed), ...entriesAt(desired)].map(([name]) => name));
  const unselected = new Map([...unselectedByKind(desired, shape), ...unselectedByRules(desired, site.rules)]);

  const results = [...names].map((field): [string, Merged] => {
    const [wanted, stored] = [get(desired, field), get(observed, field)];
    const childShape = shape.field(field);
    // Go prints some absent fields as null.
    const live = stored === null && !childShape.keepsNull ? undefined : stored;
    if (equal(wanted, live)) return [field, untouched(stored, false)];
    if (isBookkeeping(site, field) || isKeyOfLeftover(site, field)) return [field, untouched(stored, true)];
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
    return [field, live === undefined && merged.value === undefined ? { ...merged, value: stored } : merged];
  });

  return {
    value: objectOf(results.map(([field, { value }]) => [field, value])),
    differences: results.flatMap(([, { differences }]) => differences),
    held: results.some(([, { held }]) => held),
  };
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
