import { KEPT_VALUES } from "../../kinds/kept";
import { UNORDERED_LISTS } from "../../kinds/structure";
import { BOOKKEEPING_ANNOTATIONS, contentOf } from "../../manifest/bookkeeping";
import { isWithin, type FieldPath } from "../../manifest/field-path";
import { groupKindOf, type KubeObject } from "../../manifest/identity";
import { equal, get, isObject, own, put, type Json, type JsonObject } from "../../manifest/json";
import type { Rule } from "../../rules/rule";
import { awaiting, hasRulesBelow, rootScope } from "../../rules/scope";
import { whyUnselected } from "../clean";
import { triggers, type Difference } from "../difference";
import { historyOf, type Records } from "../history";
import { valueAt } from "../locate";
import type { Claim } from "../ownership";
import { isBlank, type Shape } from "../shape";
import { statedValuesOf, type StatedValues } from "../stated-values";
import { settle } from "./decide";
import { excuse, impliedBelow } from "./excuses";
import { mergeLeftover } from "./leftover";
import { propose } from "./outcome";
import { pairItems, type Pair } from "./pair-items";
import {
  fieldName,
  isInAtomicList,
  isLabelsOrAnnotations,
  isListItem,
  siteBelow,
  type Merged,
  type Site,
} from "./site";

export interface MergeInput extends Records {
  /** Cleaned. */
  desired: KubeObject;
  observed: KubeObject;
  shape: Shape;
  rules?: readonly Rule[];
  /** How those rules name values. */
  stated?: StatedValues;
  claims?: readonly Claim[];
  /** Why drift is no reason to write, if the object says so. */
  whyDriftStays?: string | null;
  /** What the API server made of desired in dry runs. Where one holds the observed value, nothing needs writing. */
  witnesses?: readonly KubeObject[];
  unstable?: readonly FieldPath[];
  /** Keep derived defaults that have gone stale, for kinds in which they cannot change. */
  keepDerived?: boolean;
  /** Remove each section that the manifest dropped whole, with what others added to it. */
  dropSections?: boolean;
  /** Take the fields that nobody owns to be ours. */
  removeUnowned?: boolean;
  /** Compare the whole object as one atomic value, whoever owns its fields. */
  whole?: boolean;
  /** Desired is already defaulted, so what it lacks is really removed. */
  verbatim?: boolean;
}

export interface MergeResult {
  /** The content of observed, with every written difference applied. */
  candidate: KubeObject;
  differences: Difference[];
}

const ROOT: FieldPath = [];
const KEPT_BY_KIND = new Map(
  KEPT_VALUES.flatMap(({ kinds }) => kinds).map((kind) => [
    kind,
    KEPT_VALUES.filter((row) => row.kinds.includes(kind)).flatMap((row) => awaiting(row, row.paths)),
  ]),
);

/** Merges desired into observed, and classes every difference between them. */
export function merge(input: MergeInput): MergeResult {
  const { desired, shape, lastApplied, claims = [], witnesses = [] } = input;
  const history = historyOf(input, claims);
  const observed = contentOf(input.observed);
  const { value, differences } = mergeFields({
    context: {
      desired,
      observed,
      isBuiltIn: shape.type !== null,
      history,
      lastAppliedAt: lastApplied ? (path) => valueAt(lastApplied, path, shape) : null,
      whyDriftStays: input.whyDriftStays ?? null,
      dropsSections: input.dropSections ?? false,
      verbatim: input.verbatim ?? false,
      removesUnowned: input.removeUnowned ?? false,
      rederives: !input.keepDerived,
      unstable: input.unstable ?? [],
      stated: input.stated ?? statedValuesOf(desired, [observed]),
      merge: mergeSite,
    },
    parent: null,
    path: ROOT,
    observedPath: ROOT,
    shape,
    desired,
    observed,
    earlier: history?.manifest,
    witnesses,
    excused: false,
    whole: input.whole ?? false,
    inAtomic: false,
    frozen: false,
    claims,
    rules: rootScope(input.rules ?? []),
    kept: input.verbatim ? [] : (KEPT_BY_KIND.get(groupKindOf(desired)) ?? []),
  });
  return { candidate: value as KubeObject, differences };
}

function mergeSite(site: Site): Merged {
  const { desired, observed } = site;
  if (equal(desired, observed)) return { value: observed, differences: [], held: false };
  const excused = excuse(site);
  const isForeign = excused?.differences.some((difference) => difference.class === "foreign");
  if (excused && !(site.context.verbatim && isForeign)) return excused;
  if (desired === undefined) return mergeLeftover(site, mergeChildren);
  if (observed === undefined) return mergeAddition(site);
  const sameForm = isObject(desired) ? isObject(observed) : Array.isArray(desired) && Array.isArray(observed);
  if (!sameForm) return settle(site);
  const merged = mergeChildren(site);
  return isAnotherItem(site, merged) ? propose(site) : merged;
}

/** An item that stands where one of another name did must not inherit what others keep in that one. */
function isAnotherItem(site: Site, { differences }: Merged): boolean {
  if (!isListItem(site) || equal(get(site.desired, "name"), get(site.observed, "name"))) return false;
  const isRenamed = differences.some(
    (part) => triggers(part) && isWithin(part.desiredPath, [...site.path, { field: "name" }]),
  );
  return isRenamed && isInAtomicList(site) && differences.some((part) => ["ignored", "foreign"].includes(part.class));
}

function mergeChildren(site: Site): Merged {
  const merged = Array.isArray(site.desired ?? site.observed) ? mergeItems(site) : mergeFields(site);
  const isUntouched = !isInAtomicList(site) && !merged.differences.some(({ written }) => written);
  return isUntouched ? { ...merged, value: site.observed } : merged;
}

/** A value that only the manifest has is one field, unless a rule splits it. A new list item is written whole. */
function mergeAddition(site: Site): Merged {
  const { desired } = site;
  const hasParts = typeof desired === "object" && desired !== null && Object.keys(desired).length > 0;
  const byKey = isLabelsOrAnnotations(site) && isObject(desired);
  const whole = settle(site);
  if (!hasParts || isListItem(site) || !(byKey || hasRulesBelow(site.rules))) return whole;
  const inner = mergeChildren(site);
  if (!byKey && inner.differences.every((part) => part.class === whole.differences[0]?.class)) return whole;
  return inner.differences.some(({ written }) => written) ? inner : { ...inner, value: undefined };
}

/** Merges two objects field by field. Either may be missing. */
function mergeFields(site: Site): Merged {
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

/** Merges two lists item by item. Either may be missing. */
function mergeItems(site: Site): Merged {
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
