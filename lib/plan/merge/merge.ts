import { KEPT_VALUES } from "../../kinds/kept";
import { groupKindOf, type KubeObject } from "../../manifest/identity";
import { equal, get, isObject } from "../../manifest/json";
import { contentOf } from "../bookkeeping";
import { triggers, type Difference } from "../difference";
import { isWithin, type FieldPath } from "../field-path";
import { valueAt } from "../locate";
import type { Claim } from "../ownership";
import { awaiting } from "../pattern";
import type { Rule } from "../rule";
import { hasRulesBelow, rootScope } from "../rule-scope";
import type { Shape } from "../shape";
import { excuse } from "./excuses";
import { mergeFields } from "./fields";
import { mergeItems } from "./items";
import { mergeLeftover } from "./leftover";
import { propose } from "./outcome";
import { isInAtomicList, isLabelsOrAnnotations, isListItem, type Merged, type Site } from "./site";

export interface MergeInput {
  /** Cleaned. */
  desired: KubeObject;
  observed: KubeObject;
  shape: Shape;
  rules?: readonly Rule[];
  claims?: readonly Claim[];
  /** The manifest that was last in sync, cleaned. */
  previous?: KubeObject | null;
  /** The manifest in kubectl's annotation, cleaned. */
  lastApplied?: KubeObject | null;
  /** What the API server made of desired in dry runs. Where one holds the observed value, nothing needs writing. */
  witnesses?: readonly KubeObject[];
  unstable?: readonly FieldPath[];
  /** Keep derived defaults that have gone stale, for kinds in which they cannot change. */
  keepDerived?: boolean;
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
  const { desired, shape, previous = null, lastApplied = null, witnesses = [] } = input;
  const observed = contentOf(input.observed);
  const { value, differences } = mergeFields({
    context: {
      desired,
      observed,
      isBuiltIn: shape.type !== null,
      kubectlOmitted: (path) => lastApplied !== null && valueAt(lastApplied, path, shape) === undefined,
      verbatim: input.verbatim ?? false,
      hasRecord: previous !== null,
      removesUnowned: input.removeUnowned ?? false,
      rederives: !input.keepDerived,
      unstable: input.unstable ?? [],
      merge: mergeSite,
    },
    parent: null,
    path: ROOT,
    observedPath: ROOT,
    shape,
    desired,
    observed,
    earlier: previous ?? lastApplied ?? undefined,
    witnesses,
    excused: false,
    whole: input.whole ?? false,
    frozen: false,
    claims: input.claims ?? [],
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
  if (!sameForm) return propose(site);
  const merged = mergeChildren(site);
  return isAnotherItem(site, merged) ? propose(site) : merged;
}

/** An item that stands where one of another name did must not inherit that one's ignored values. */
function isAnotherItem(site: Site, { differences }: Merged): boolean {
  if (!isListItem(site) || equal(get(site.desired, "name"), get(site.observed, "name"))) return false;
  const isRenamed = differences.some(
    (part) => triggers(part) && isWithin(part.desiredPath, [...site.path, { field: "name" }]),
  );
  return isRenamed && isInAtomicList(site) && differences.some((part) => part.class === "ignored");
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
  const whole = propose(site);
  if (!hasParts || isListItem(site) || !(byKey || hasRulesBelow(site.rules))) return whole;
  const inner = mergeChildren(site);
  if (!byKey && inner.differences.every((part) => part.class === whole.differences[0]?.class)) return whole;
  return inner.differences.some(({ written }) => written) ? inner : { ...inner, value: undefined };
}
