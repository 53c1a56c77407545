import { NEVER_RECREATED } from "../kinds/recreation";
import { fieldsPath, isWithin, printPath } from "../manifest/field-path";
import { groupKindOf, identityOf, refOf, type KubeObject, type ObjectRef } from "../manifest/identity";
import { entriesAt, isObject, objectOf, textAt, type Json } from "../manifest/json";
import { canonicalJson } from "../manifest/json-text";
import { patchBetween } from "../manifest/patch";
import { ruleApplies, type Rule } from "../rules/rule";
import { governingRule, rootScope, scopeBelow, type Move, type RuleScope } from "../rules/scope";
import { generatedName, withoutAllocated } from "./allocated";
import { clean } from "./clean";
import { triggers, type Difference } from "./difference";
import { impactsOf } from "./impacts/impacts";
import { itemStep } from "./locate";
import { merge } from "./merge/merge";
import { claimsOf } from "./ownership";
import { planDeletion } from "./plan-deletion";
import type { Shape } from "./shape";
import { shownPlan } from "./shown-plan";
import type { Plan, Problem, Terms } from "./types";

/** What a request would do to one object. Holds Secret values. */
export type GatedWrite =
  | { verb: "create"; before: null; after: KubeObject }
  /** `blind`: it is a Secret whose values the requester may not read. */
  | { verb: "update"; before: KubeObject; after: KubeObject; blind?: boolean }
  | { verb: "delete"; before: KubeObject; after: null; propagation: string };

export interface Compared {
  /** The same at every try of one write. */
  terms: Terms;
  /** What an update changes that triggers, in the order of `terms.writes`. */
  triggering: Difference[];
  /** Made on demand, since a retry needs only the terms. */
  plan(): Plan;
}

const FINALIZERS: Rule = { compare: "ignore", paths: ["metadata.finalizers"] };

/**
 * Compares the old and the new object of a write at the gate, whole. Null if nothing triggers.
 * In a blind write each of a Secret's values counts as changed, so that nothing depends on whether it is.
 */
export function compareWrite(write: GatedWrite, shape: Shape, allRules: readonly Rule[]): Compared | null {
  const uid = write.before?.metadata.uid ?? null;
  const subject = canonicalJson([identityOf(stableRefOf(write)), uid, write.verb]);
  const termsOf = (writes: string[]): Terms => ({ subject, writes, sideEffects: [] });
  if (write.verb === "delete")
    return { terms: termsOf([write.propagation]), triggering: [], plan: () => deletionPlan(write, shape) };

  // A rule must fit both sides, or a write could add the label that excuses it.
  const fits = (rule: Rule): boolean =>
    [write.before ?? subjectOf(write), write.after].every((side) => ruleApplies(rule, side));
  // A field manager's name is the requester's to choose.
  const rules = allRules.filter((rule) => !("managers" in rule && rule.managers) && fits(rule));
  const desired = clean(withoutAllocated(write.before, write.after, shape), shape, []).object;
  const observed = write.verb === "update" && write.blind ? withUnknownValues(write.before) : write.before;

  if (!observed) {
    const blank = { apiVersion: desired.apiVersion, kind: desired.kind, metadata: identityIn(desired) } as KubeObject;
    return {
      terms: termsOf([canonicalJson(reviewedPart(desired, shape, rootScope(rules)))]),
      triggering: [],
      plan: () => planOf(desired, null, differencesOf(desired, blank, shape, rules), shape),
    };
  }
  const differences = differencesOf(desired, observed, shape, [...rules, FINALIZERS]);
  const triggering = differences.filter(triggers);
  if (triggering.length === 0) return null;
  const writes = triggering.map(({ path, observed: from, desired: to, position }) =>
    canonicalJson(objectOf(Object.entries({ path: printPath(path), from, to, position }))),
  );
  return { terms: termsOf(writes), triggering, plan: () => planOf(desired, observed, differences, shape) };
}

export function subjectOf(write: GatedWrite): KubeObject {
  return write.verb === "delete" ? write.before : write.after;
}

/** The same at every try, which a generated name is not. */
export function stableRefOf(write: GatedWrite): ObjectRef {
  const ref = refOf(subjectOf(write));
  return write.verb === "create" ? { ...ref, name: generatedName(write.after) ?? ref.name } : ref;
}

function identityIn({ metadata }: KubeObject): Json {
  return objectOf([
    ["name", metadata.name],
    ["namespace", metadata.namespace],
  ]);
}

function differencesOf(desired: KubeObject, observed: KubeObject, shape: Shape, rules: Rule[]): Difference[] {
  const claims = claimsOf(observed, []);
  const { differences } = merge({
    desired,
    observed,
    shape,
    rules,
    claims,
    previous: observed,
    whole: true,
    verbatim: true,
  });
  return differences.map(explained);
}

/** The merge speaks of a manifest, and there is none here. */
function explained(difference: Difference): Difference {
  const { desired, observed, writer } = difference;
  if (difference.class === "equivalent") return difference;
  if (!triggers(difference)) {
    const isFinalizer = isWithin(difference.path, fieldsPath("metadata", "finalizers"));
    return { ...difference, reason: isFinalizer ? "Finalizers are never held." : "A rule lets this change pass." };
  }
  const [fieldClass, verb] =
    desired === undefined
      ? (["removed", "removes"] as const)
      : observed === undefined
        ? (["added", "adds"] as const)
        : (["changed", "changes"] as const);
  const what = Array.isArray(desired) && Array.isArray(observed) ? "reorders its items" : `${verb} it`;
  const by = writer && observed !== undefined ? `, and ${writer.manager} wrote it last` : "";
  return { ...difference, class: fieldClass, reason: `The request ${what}${by}.` };
}

function planOf(desired: KubeObject, observed: KubeObject | null, differences: Difference[], shape: Shape): Plan {
  const verdict = observed ? "update" : "create";
  const before = observed && clean(observed, shape, []).object;
  const patch = before ? patchBetween(before, desired) : [];
  const proposal = {
    verdict,
    differences,
    problems: [],
    candidate: desired,
    predicted: desired,
    sideEffects: [],
    doubt: null,
  };
  const impacts = impactsOf({ ...proposal, verdict, write: { verb: "update", patch } }, observed);
  return shownPlan({
    verdict,
    verified: true,
    differences,
    impacts,
    problems: [],
    patch,
    desired,
    observed: before,
    predicted: desired,
    shape,
  });
}

function deletionPlan({ before, propagation }: GatedWrite & { verb: "delete" }, shape: Shape): Plan {
  const answer = { kind: "accepted" as const, object: null, warnings: [] };
  const { plan } = planDeletion({ observed: before, shape, answer, contents: null, wanted: [], wasInSync: true });
  const orphans: Problem = { severity: "warning", message: "The request leaves behind the objects that it owns." };
  const holder = groupKindOf(before) in NEVER_RECREATED;
  const contents = { kind: "deletes-contents" as const, message: "It takes along all that it holds.", paths: [] };
  return {
    ...plan,
    impacts: [...plan.impacts, ...(holder ? [contents] : [])],
    problems: propagation === "Orphan" ? [orphans] : [],
  };
}

/** A new object, less what the rules let pass: it could be changed straight after the create anyway. */
function reviewedPart(value: Json, shape: Shape, scope: RuleScope): Json {
  if (
    ["ignore", "keep", "ride-along"].includes(governingRule(scope, [])?.rule.compare ?? "") &&
    scope.awaited.every(({ remaining }) => remaining.length === 0)
  )
    return null;
  const below = (child: Json, childShape: Shape, move: Move): Json =>
    reviewedPart(child, childShape, scopeBelow(scope, move, 0, child));
  if (Array.isArray(value))
    return value.map((item, index) =>
      below(item, shape.item(), { step: itemStep(shape, item) ?? { index }, position: index, item }),
    );
  if (!isObject(value)) return value;
  return objectOf(
    Object.entries(value).map(([field, child]) => [field, below(child, shape.field(field), { step: { field } })]),
  );
}

/** No value can equal these, which are not base64. Masking still recognises what they decode to. */
function withUnknownValues(secret: KubeObject): KubeObject {
  const data = objectOf(entriesAt(secret, "data").map(([key, value]) => [key, `${textAt(value) ?? ""}!`]));
  return { ...secret, ...(secret.data !== undefined && { data }) };
}
