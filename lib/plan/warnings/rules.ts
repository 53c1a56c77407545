import { closest, distance } from "fastest-levenshtein";
import { parsePattern, printPath, type PathPattern } from "../field-path";
import type { Problem } from "../plan";
import type { Rule } from "../rule";
import type { Shape } from "../shape";

/** A name this close to a declared one is taken for a slip. */
const TYPO_DISTANCE = 2;

interface Miss {
  /** The nearest path that the schema does have. */
  suggestion: PathPattern | null;
  isSlip: boolean;
}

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
