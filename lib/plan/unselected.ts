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

/** The members of a built-in union that the manifest's choice excludes, each with the reason. */
export function unselectedByKind(desired: Json | undefined, shape: Shape): [string, string][] {
  const union = UNIONS[shape.type ?? ""];
  if (!union) return [];
  if ("by" in union) return unselected(desired, union);
  const chosen = entriesAt(desired)
    .filter(([name, value]) => !union.shared.includes(name) && !isUnstoredZero(value, shape.field(name)))
    .map(([name]) => name);
  const others = shape.fieldNames.filter((name) => !union.shared.includes(name) && !chosen.includes(name));
  return chosen.length === 0 ? [] : others.map((name) => [name, `the manifest uses ${chosen.join(" and ")} instead`]);
}

function unselected(desired: Json | undefined, { by, members }: Extract<Union, { by: string }>): [string, string][] {
  const discriminator = get(desired, by);
  if (discriminator === undefined || isEmpty(discriminator)) return [];
  const selected = get(members, keyText(discriminator));
  return Object.values(members)
    .filter((member) => member !== selected)
    .map((member) => [member, `${by} does not select it`]);
}
