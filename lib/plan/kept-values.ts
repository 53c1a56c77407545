import { overlaps, parsePath, parsePattern, printPath, type FieldPath } from "../manifest/field-path";
import type { KubeObject } from "../manifest/identity";
import { entriesAt, equal, type Json } from "../manifest/json";
import { hasKeptValue, type Kept, type KeptValueRule } from "../rules/kept-value";
import type { Rule } from "../rules/rule";
import { advance, arrived, awaiting, type Awaited, type Move } from "../rules/scope";
import { triggers } from "./difference";
import type { Judgement } from "./judge/judgement";
import { itemStep, valueAt } from "./locate";
import { isBlank, type Shape } from "./shape";
import type { StatedValues } from "./stated-values";
import type { Field } from "./types";

/** One object, cleaned, as the merge compares it. */
export interface Sides {
  desired: KubeObject;
  observed: KubeObject;
  previous?: KubeObject | null;
  shape: Shape;
  stated: StatedValues;
}

interface Found {
  path: FieldPath;
  value: Json;
  shape: Shape;
}

/**
 * What a rule must say to keep this field's live value and no other. An item without a key has nothing to be known by
 * but its content, so it is kept whole, wherever in its list it comes to stand.
 */
export function keptAt(field: Pick<Field, "path" | "observedPath" | "desired" | "observed">, sides: Sides): Kept {
  const path = parsePath(field.path);
  const itemDepth = path.findIndex((step) => "index" in step) + 1;
  const depth = itemDepth || path.length;
  const stateIn = (side: "desired" | "observed", whole: FieldPath): Json => {
    const place = whole.slice(0, depth);
    const isMissing = depth === path.length && field[side] === undefined;
    return sides.stated.state(place, isMissing ? undefined : valueAt(sides[side], place, sides.shape));
  };
  return {
    paths: [printPath(itemDepth ? [...path.slice(0, depth - 1), { any: "item" }] : path)],
    value: stateIn("observed", parsePath(field.observedPath ?? field.path)),
    insteadOf: stateIn("desired", path),
  };
}

/** `keptAt` for a field of a write at the gate, where the value that is to stand is the one that the request asks for. */
export function keptRequest(field: Field, write: Pick<Sides, "desired" | "observed">, shape: Shape): Partial<Kept> {
  const { desired, observed } = write;
  const stated = { state: (_: FieldPath, value: Json = null): Json => value, is: () => false, isMasked: () => false };
  const { paths, value: old, insteadOf: value } = keptAt(field, { desired, observed, shape, stated });
  return { paths, value, ...(paths.some(isAnyItem) && { insteadOf: old }) };
}

/** The rules with a kept value whose time is over: the manifest says something else there, or another is kept. */
export function spentRules(rules: readonly Rule[], sides: Sides): Rule[] {
  const keeping = rules.filter(hasKeptValue);
  return keeping.filter((rule, index) =>
    rule.paths.every((at) => isSpentAt(at, rule, sides) || isKeptAnew(at, rule, keeping.slice(index + 1), sides)),
  );
}

/** An added item is known only by its content. So if it is edited and kept again, it shows as one gone and one new. */
function isKeptAnew(pattern: string, rule: KeptValueRule, later: KeptValueRule[], sides: Sides): boolean {
  const keepsAddition = ({ paths, insteadOf }: KeptValueRule): boolean => insteadOf === null && paths.includes(pattern);
  const isLive = ({ value }: KeptValueRule): boolean => liveAt(pattern, value, sides).length > 0;
  return isAnyItem(pattern) && keepsAddition(rule) && !isLive(rule) && later.filter(keepsAddition).some(isLive);
}

function liveAt(pattern: string, value: Json, sides: Sides): FieldPath[] {
  const live = find(pattern, sides.observed, sides);
  return live.filter((it) => sides.stated.is(value, it.path, it.value)).map(({ path }) => path);
}

function isSpentAt(pattern: string, { value, insteadOf }: KeptValueRule, sides: Sides): boolean {
  const now = find(pattern, sides.desired, sides);
  const before = sides.previous ? find(pattern, sides.previous, sides) : now;
  const count = (stated: Json, among: Found[]): number =>
    among.filter((found) => sides.stated.is(stated, found.path, found.value)).length;
  if (insteadOf === undefined) return !equal(valuesOf(before), valuesOf(now));
  if (insteadOf !== null) return count(insteadOf, now) === 0;
  // An added item has no place in the manifest to watch. Its rule is over when the manifest gains that item.
  if (isAnyItem(pattern)) return count(value, now) > count(value, before);
  return now.some((found) => !isBlank(found.value, found.shape));
}

/** Marks each change that writes over a value which one of these rules keeps, or did. */
export function markingReplaced(judgement: Judgement, rules: readonly Rule[], sides: Sides): Judgement {
  if (rules.length === 0 || judgement.verdict === "in-sync") return judgement;
  const places = rules.filter(hasKeptValue).flatMap(({ paths, value }) =>
    paths.flatMap((pattern): FieldPath[] => {
      if (value !== null) return liveAt(pattern, value, sides);
      const isOneField = parsePattern(pattern).every((step) => !("any" in step));
      return isOneField && find(pattern, sides.observed, sides).length === 0 ? [parsePath(pattern)] : [];
    }),
  );
  const differences = judgement.differences.map((difference) => {
    const { observed, observedPath, replacesKept } = difference;
    // A new item of a list without keys has an index, but takes nothing's place.
    const isInsert = observed === undefined && observedPath.some((step) => "index" in step);
    const replaces = replacesKept || (!isInsert && places.some((place) => overlaps(place, observedPath)));
    if (!replaces || !triggers(difference)) return difference;
    return { ...difference, replacesKept: true, reason: `${difference.reason} This replaces a kept value.` };
  });
  return { ...judgement, differences };
}

function isAnyItem(pattern: string): boolean {
  return parsePattern(pattern).some((step, depth, { length }) => depth === length - 1 && "any" in step);
}

function valuesOf(found: Found[]): Json[] {
  return found.map(({ value }) => value);
}

/** Every value that a rule's path names. */
function find(pattern: string, root: Json, { shape: rootShape, stated }: Sides): Found[] {
  function visit(here: Found, awaited: Awaited<null>[]): Found[] {
    if (awaited.length === 0) return [];
    if (arrived(awaited).length > 0) return [here];
    const { path, value, shape } = here;
    const isMasked = (part: Json): boolean => stated.isMasked(path, part);
    const below = (move: Move, child: Json, childShape: Shape): Found[] =>
      visit({ path: [...path, move.step], value: child, shape: childShape }, advance(awaited, move));
    return Array.isArray(value)
      ? value.flatMap((item, index) =>
          below({ step: itemStep(shape, item) ?? { index }, position: index, item, isMasked }, item, shape.item()),
        )
      : entriesAt(value).flatMap(([field, child]) => below({ step: { field } }, child, shape.field(field)));
  }
  return visit({ path: [], value: root, shape: rootShape }, awaiting(null, [pattern]));
}
