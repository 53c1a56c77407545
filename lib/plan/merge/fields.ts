import { equal, isObject, own, put, type Json, type JsonObject } from "../../manifest/json";
import { BOOKKEEPING_ANNOTATIONS } from "../bookkeeping";
import { isBlank } from "../emptiness";
import type { Shape } from "../shape";
import { whyUnselected } from "../unselected";
import { impliedBelow } from "./implied";
import { fieldName, siteBelow, type Merged, type Site } from "./site";

/** Merges two objects field by field. Either may be missing. */
export function mergeFields(site: Site): Merged {
  const desired = isObject(site.desired) ? site.desired : {};
  const observed = isObject(site.observed) ? site.observed : {};
  const all: Merged = { value: observed, differences: [], held: false };
  let copy: JsonObject | undefined;

  const take = (field: string, stored: Json | undefined): void => {
    const merged = mergeField(site, field, own(desired, field), stored);
    if (!merged) return;
    for (const difference of merged.differences) all.differences.push(difference);
    all.held ||= merged.held;
    if (merged.value === stored) return;
    all.value = copy ??= { ...observed };
    if (merged.value === undefined) Reflect.deleteProperty(copy, field);
    else put(copy, field, merged.value);
  };
  for (const field in observed) take(field, observed[field]);
  for (const field in desired) if (!Object.hasOwn(observed, field)) take(field, undefined);
  return all;
}

/** Null if the two sides agree. */
function mergeField(site: Site, field: string, wanted: Json | undefined, stored: Json | undefined): Merged | null {
  // Go prints some absent fields as null.
  const live = stored === null && !site.shape.field(field).keepsNull ? undefined : stored;
  if (equal(wanted, live)) return null;
  if (isBookkeeping(site, field) || isKeyOfLeftover(site, field)) return { value: stored, differences: [], held: true };
  const shape = site.shape.field(field);
  const earlier = own(site.earlier, field);
  const child = siteBelow(site, {
    move: { step: { field } },
    shape,
    desired: isLeftBlank(wanted, live, shape) ? undefined : wanted,
    observed: live,
    earlier: isLeftBlank(earlier, live, shape) ? undefined : earlier,
    witnesses: site.witnesses.map(
      (witness) => own(witness, field) ?? (shape.keepsNull ? own(witness, field) : undefined),
    ),
    implied: site.context.verbatim ? undefined : impliedBelow(site, field),
    unselected: whyUnselected(site.desired, site.shape, site.rules, field),
    ownedWithParent: site.shape.atomic,
    whole: site.shape.atomic,
  });
  const merged = site.context.merge(child);
  return live === undefined && merged.value === undefined ? { ...merged, value: stored } : merged;
}

function isLeftBlank(value: Json | undefined, live: Json | undefined, shape: Shape): boolean {
  return value !== undefined && live !== undefined && isBlank(value, shape);
}

function isBookkeeping(site: Site, field: string): boolean {
  return site.path.length === 2 && fieldName(site) === "annotations" && BOOKKEEPING_ANNOTATIONS.includes(field);
}

/** An item that stays keeps the fields that identify it. */
function isKeyOfLeftover({ desired, path }: Site, field: string): boolean {
  const step = path.at(-1);
  return desired === undefined && step !== undefined && "key" in step && Object.hasOwn(step.key, field);
}
