import { parsePattern, type FieldPath, type PathPattern, type PatternStep, type Step } from "../manifest/field-path";
import { get, isEmpty, type Json } from "../manifest/json";
import { keyText } from "../manifest/json-text";
import { hasKeptValue } from "./kept-value";
import type { Rule } from "./rule";

/** Something that waits for a walk to reach its path. It has arrived when no step remains. */
export interface Awaited<Subject> {
  subject: Subject;
  remaining: PathPattern;
  /** How many of the steps taken were wildcards. */
  wildcards: number;
}

/** One step of a walk. A list item also answers to its position and to any of its fields. */
export interface Move {
  step: Step;
  position?: number;
  item?: Json;
  /** No selector fits such a part of the item, or a rule's effect would tell its author that they had guessed it. */
  isMasked?: (part: Json) => boolean;
}

export interface ActiveRule {
  rule: Rule;
  /** How deep its path lies. */
  depth: number;
  /** An `if-set` rule whose field the manifest leaves empty. */
  clears: boolean;
}

/** The rules that bear on one place of a walk. */
export interface RuleScope {
  awaited: readonly Awaited<Rule>[];
  /** Those whose path is here or above, the most specific last. */
  active: readonly ActiveRule[];
}

export function awaiting<Subject>(subject: Subject, paths: readonly string[]): Awaited<Subject>[] {
  return paths.map((path) => ({ subject, remaining: parsePattern(path), wildcards: 0 }));
}

export function advance<Subject>(awaited: readonly Awaited<Subject>[], move: Move): Awaited<Subject>[] {
  const next: Awaited<Subject>[] = [];
  for (const { subject, remaining, wildcards } of awaited) {
    const step = remaining[0];
    if (step && fits(step, move))
      next.push({ subject, remaining: remaining.slice(1), wildcards: wildcards + Number("any" in step) });
  }
  return next;
}

export function arrived<Subject>(awaited: readonly Awaited<Subject>[]): Awaited<Subject>[] {
  return awaited.filter(({ remaining }) => remaining.length === 0);
}

/** Whether `path` is at or under what the pattern names. */
export function covers(pattern: string, path: FieldPath): boolean {
  return parsePattern(pattern).every((wanted, depth) => {
    const step = path[depth];
    return step !== undefined && fits(wanted, { step });
  });
}

function fits(wanted: PatternStep, { step, position, item, isMasked }: Move): boolean {
  if ("any" in wanted) return wanted.any === "item" || "field" in step;
  // Neither a JSON pointer nor jq's `[]` says whether it goes into a list or a map.
  if ("index" in wanted && "field" in step) return String(wanted.index) === step.field;
  if ("field" in wanted || "field" in step) return "field" in wanted && "field" in step && wanted.field === step.field;
  if ("index" in wanted) return wanted.index === position;
  const reads = (part: Json | undefined, text: string): boolean =>
    part !== undefined && keyText(part) === text && !isMasked?.(part);
  if ("value" in wanted) return reads(item, wanted.value);
  return Object.entries(wanted.key).every(([name, text]) => {
    const key = get("key" in step ? step.key : undefined, name);
    return key === undefined ? reads(get(item, name), text) : key === text && !isMasked?.(text);
  });
}

export function rootScope(rules: readonly Rule[]): RuleScope {
  return {
    awaited: rules.flatMap((rule) => awaiting(rule, rule.paths ?? [])),
    active: rules.filter((rule) => !rule.paths).map((rule) => ({ rule, depth: 0, clears: false })),
  };
}

export function scopeBelow(scope: RuleScope, move: Move, depth: number, desired: Json | undefined): RuleScope {
  if (scope.awaited.length === 0) return scope;
  const awaited = advance(scope.awaited, move);
  const entering = arrived(awaited)
    .sort((a, b) => b.wildcards - a.wildcards)
    .map(({ subject: rule }) => ({ rule, depth, clears: rule.compare === "if-set" && isEmpty(desired) }));
  return { awaited, active: [...scope.active, ...entering] };
}

/** The rules whose path ends at this place. */
export function rulesHere(scope: RuleScope): Rule[] {
  return scope.awaited.length === 0 ? [] : arrived(scope.awaited).map(({ subject }) => subject);
}

export function hasRulesBelow(scope: RuleScope): boolean {
  return scope.awaited.some(({ remaining }) => remaining.length > 0);
}

export function isUnder(scope: RuleScope, ...compares: Rule["compare"][]): boolean {
  return scope.active.some(({ rule }) => compares.includes(rule.compare));
}

/**
 * The most specific rule, which says whether a difference here triggers. `managers` wrote the observed value, and
 * `holdsValue` says whether that is the one which a rule keeps.
 */
export function governingRule(
  scope: RuleScope,
  managers: readonly string[],
  holdsValue?: (active: ActiveRule) => boolean,
): ActiveRule | undefined {
  const clearing = scope.active.some(({ clears }) => clears);
  return scope.active.findLast((active) => {
    const { rule } = active;
    // A one-of rule only picks members, and spelling has no bearing on a field that is being cleared.
    if (rule.compare === "one-of" || (rule.compare === "quantity" && clearing)) return false;
    if ("managers" in rule && rule.managers?.every((name) => !managers.includes(name))) return false;
    return !hasKeptValue(rule) || (holdsValue?.(active) ?? false);
  });
}
