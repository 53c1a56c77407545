import type { Json } from "../manifest/json";
import { isEmpty } from "./emptiness";
import { advance, arrived, awaiting, type Awaited, type Move } from "./pattern";
import type { Rule } from "./rule";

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

/** The most specific rule, which says whether a difference here triggers. `managers` wrote the observed value. */
export function governingRule(scope: RuleScope, managers: readonly string[]): ActiveRule | undefined {
  const clearing = scope.active.some(({ clears }) => clears);
  return scope.active.findLast(({ rule }) => {
    // A one-of rule only picks members, and spelling has no bearing on a field that is being cleared.
    if (rule.compare === "one-of" || (rule.compare === "quantity" && clearing)) return false;
    return rule.compare !== "ignore" || (rule.managers?.some((name) => managers.includes(name)) ?? true);
  });
}
