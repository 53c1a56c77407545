import { closest, distance } from "fastest-levenshtein";
import { WORKLOADS } from "../kinds/workloads";
import {
  fieldsPath,
  isWithin,
  parsePattern,
  printPath,
  type FieldPath,
  type PathPattern,
} from "../manifest/field-path";
import { groupKindOf, type KubeObject } from "../manifest/identity";
import { entriesAt, listAt, textAt, type Json } from "../manifest/json";
import type { Rule } from "../rules/rule";
import { triggers, type Difference } from "./difference";
import type { Proposal } from "./judge/judgement";
import { itemStep } from "./locate";
import type { Shape } from "./shape";
import { unverifiedWarning, type Doubt, type Problem } from "./types";

/** A name this close to a declared one is taken for a slip. */
const TYPO_DISTANCE = 2;

interface Miss {
  /** The nearest path that the schema does have. */
  suggestion: PathPattern | null;
  isSlip: boolean;
}

const VOLATILE_KEY = /(^|[/._-])(version|chart|commit|revision|sha|digest|checksum|tag|build|build-?id)$/i;
const VOLATILE_VALUE = /(^|-)v?\d+\.\d+(\.\d+)?([-+_].*)?$|^(?=.*\d)(?=.*[a-f])[\da-f]{7,}$/;

const SELECTOR = fieldsPath("spec", "selector");

/** A rule whose path the schema does not have does nothing, and says nothing. */
export function ruleWarnings(rules: readonly Rule[], shape: Shape, kind: string): Problem[] {
  return rules.flatMap((rule) =>
    pathsOf(rule).flatMap((pattern): Problem[] => {
      const miss = findMiss(pattern, 0, shape);
      // A rule that names no one kind is meant for whichever kinds have the field.
      if (!miss || !(rule.match?.kind === kind || miss.isSlip)) return [];
      const hint = miss.suggestion ? ` Did you mean ${printPath(miss.suggestion)}?` : "";
      const message = `The ${rule.compare} rule on ${printPath(pattern)} matches nothing in the schema of ${kind}.${hint}`;
      return [{ severity: "warning", message }];
    }),
  );
}

function pathsOf(rule: Rule): PathPattern[] {
  const patterns = (rule.paths ?? []).map(parsePattern);
  if (rule.compare !== "one-of") return patterns;
  const names = [rule.by, ...Object.values(rule.members)];
  return patterns.flatMap((pattern) => names.map((field) => [...pattern, { field }]));
}

function findMiss(pattern: PathPattern, depth: number, shape: Shape): Miss | null {
  const step = pattern[depth];
  if (!step || shape.form === "open") return null;
  const wantsField = "field" in step || ("any" in step && step.any === "field");
  if (shape.form === "list") {
    if (!wantsField) return findMiss(pattern, depth + 1, shape.item());
    return { suggestion: pattern.toSpliced(depth, "any" in step ? 1 : 0, { any: "item" }), isSlip: true };
  }
  if (shape.form === "map" && ("any" in step || "index" in step)) return findMiss(pattern, depth + 1, shape.field(""));
  if (shape.form === "scalar" || !wantsField) return { suggestion: pattern.slice(0, depth), isSlip: false };
  if (!("field" in step)) return null;
  if (shape.declares(step.field) || shape.takesAnyField) return findMiss(pattern, depth + 1, shape.field(step.field));

  if (shape.fieldNames.length === 0) return { suggestion: null, isSlip: false };
  const nearest = closest(step.field, shape.fieldNames);
  const isSlip = distance(step.field, nearest) <= Math.min(TYPO_DISTANCE, step.field.length / 4);
  return { suggestion: pattern.with(depth, { field: nearest }), isSlip };
}

/** A workload's selector is immutable, so a label in it that moves with each release wedges the next one. */
export function selectorWarnings(desired: KubeObject): Problem[] {
  if (!WORKLOADS[groupKindOf(desired)]) return [];
  const labels = entriesAt(desired, "spec", "selector", "matchLabels").map(([key, value]) => ({
    key,
    values: [value],
    path: fieldsPath("spec", "selector", "matchLabels", key),
  }));
  const expressions = listAt(desired, "spec", "selector", "matchExpressions").map((expression, index) => ({
    key: textAt(expression, "key") ?? "",
    values: listAt(expression, "values"),
    path: [...fieldsPath("spec", "selector", "matchExpressions"), { index }],
  }));
  return [...labels, ...expressions]
    .filter(({ key, values }) => values.some((value) => looksLikeVersion(key, value)))
    .map(({ key, path }) => ({
      severity: "warning",
      message:
        `The selector holds ${key}, which looks like a version. A selector cannot change, so each new value needs a ` +
        `recreate. Keep volatile labels out of the selector, and on the pod template only.`,
      path: printPath(path),
    }));
}

function looksLikeVersion(key: string, value: Json): boolean {
  return VOLATILE_KEY.test(key) || VOLATILE_VALUE.test(textAt(value) ?? "");
}

/** Says that no dry run was had, and what one would most likely have refused. */
export function unverifiedWarnings(proposal: Proposal, doubt: Doubt, desired: KubeObject, shape: Shape): Problem[] {
  const hasFixedSelector = /^(apps|batch)\//.test(desired.apiVersion);
  const isFixed = ({ frozen = false, observed, path }: Difference): boolean =>
    (frozen && observed !== undefined) || (hasFixedSelector && isWithin(path, SELECTOR));
  const fixed = proposal.verdict === "update" ? proposal.differences.filter(triggers).filter(isFixed) : [];
  // A CRD that is about to be applied may declare more than the schema at hand.
  const mayChange = doubt.cause === "prerequisite" && shape.type === null;
  return [
    unverifiedWarning(doubt),
    ...fixed.map(({ path }) => warning(path, "cannot change in place, so this will probably need a recreate.")),
    ...(mayChange ? [] : undeclared(desired, shape, [])),
  ];
}

function undeclared(value: Json, shape: Shape, path: FieldPath): Problem[] {
  if (shape.form === "open") return [];
  if (Array.isArray(value)) {
    return value.flatMap((item, index) =>
      undeclared(item, shape.item(), [...path, itemStep(shape, item) ?? { index }]),
    );
  }
  return entriesAt(value).flatMap(([field, child]) => {
    const here = [...path, { field }];
    if (shape.declares(field) || shape.takesAnyField) return undeclared(child, shape.field(field), here);
    const hint = shape.fieldNames.length > 0 ? ` Did you mean ${closest(field, shape.fieldNames)}?` : "";
    return [warning(here, `is not in the schema, so the API server will refuse it.${hint}`)];
  });
}

function warning(path: FieldPath, text: string): Problem {
  return { severity: "warning", message: `${printPath(path)} ${text}`, path: printPath(path) };
}
