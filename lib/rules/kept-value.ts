import type { Json } from "../manifest/json";
import { canonicalJson } from "../manifest/json-text";
import { soleText } from "../text/glob";
import type { Rule } from "./rule";

/** A keep rule that lets only one live value stand. */
export type KeptValueRule = Extract<Rule, { compare: "keep" }> & { paths: string[]; value: Json };

/** The part of such a rule that says what is kept. */
export type Kept = Required<Pick<KeptValueRule, "paths" | "value" | "insteadOf">>;

export function hasKeptValue(rule: Rule): rule is KeptValueRule {
  return rule.compare === "keep" && rule.value !== undefined;
}

/** Only such a rule can end by itself, since no other object can still need it. */
export function isForOneObject({ match = {} }: Rule, isNamespaced: boolean): boolean {
  const parts = [match.kind, match.name, ...(isNamespaced ? [match.namespace] : [])];
  return parts.every((part) => soleText(part) !== null);
}

/** The same for two rules of which the later takes the place of the earlier. */
export function subjectOf(rule: Rule): string {
  const terms = { ...rule, reason: null, createdBy: null, createdAt: null, expiresAt: null };
  if (!hasKeptValue(rule)) return canonicalJson(terms);
  // One list can hold several kept items. Each is known by the item that it replaces, or else by itself.
  const item = rule.paths.some((path) => path.endsWith("[*]")) ? (rule.insteadOf ?? [rule.value]) : null;
  return canonicalJson({ ...terms, value: null, insteadOf: item });
}

/** Stands in a rule for a value that is secret or long. */
export function hashedValue(hash: string): string {
  return `<hashed ${hash}>`;
}

export function isHashedValue(value: Json | undefined): boolean {
  return typeof value === "string" && /^<hashed [\w-]*>$/.test(value);
}
