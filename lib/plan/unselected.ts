import { UNIONS, type Union } from "../kinds/unions";
import { entriesAt, get, type Json } from "../manifest/json";
import { isEmpty, isUnstoredZero } from "./emptiness";
import { keyText } from "./item-step";
import { rulesHere, type RuleScope } from "./rule-scope";
import type { Shape } from "./shape";

/** The members of an object's one-of rules that its discriminator leaves out, each with the reason. */
export function unselectedByRules(desired: Json | undefined, scope: RuleScope): [string, string][] {
  return rulesHere(scope).flatMap((rule) => (rule.compare === "one-of" ? unselected(desired, rule) : []));
}

/** Why the manifest's choice in a one-of rule or a built-in union excludes this field of an object, if it does. */
export function whyUnselected(
  desired: Json | undefined,
  shape: Shape,
  scope: RuleScope,
  field: string,
): string | undefined {
  return reasonFor(field, unselectedByRules(desired, scope)) ?? whyUnselectedByKind(desired, shape, field);
}

function whyUnselectedByKind(desired: Json | undefined, shape: Shape, field: string): string | undefined {
  const union = shape.type === null ? undefined : UNIONS[shape.type];
  if (!union) return undefined;
  if ("by" in union) return reasonFor(field, unselected(desired, union));
  if (union.shared.includes(field) || !shape.declares(field)) return undefined;
  const chosen = entriesAt(desired)
    .filter(([name, value]) => !union.shared.includes(name) && !isUnstoredZero(value, shape.field(name)))
    .map(([name]) => name);
  return chosen.length === 0 || chosen.includes(field)
    ? undefined
    : `the manifest uses ${chosen.join(" and ")} instead`;
}

function reasonFor(field: string, members: [string, string][]): string | undefined {
  return members.findLast(([name]) => name === field)?.[1];
}

function unselected(desired: Json | undefined, { by, members }: Extract<Union, { by: string }>): [string, string][] {
  const discriminator = get(desired, by);
  if (discriminator === undefined || isEmpty(discriminator)) return [];
  const selected = get(members, keyText(discriminator));
  return Object.values(members)
    .filter((member) => member !== selected)
    .map((member) => [member, `${by} does not select it`]);
}
