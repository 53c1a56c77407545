import { UNIONS, type Union } from "../kinds/structure";
import { contentOf, withoutBookkeepingAnnotations } from "../manifest/bookkeeping";
import type { FieldPath, Step } from "../manifest/field-path";
import type { KubeObject } from "../manifest/identity";
import { entriesAt, get, isEmpty, isObject, objectOf, type Json } from "../manifest/json";
import { keyText } from "../manifest/json-text";
import { foldStringData } from "../manifest/secret";
import type { Rule } from "../rules/rule";
import { rootScope, rulesHere, scopeBelow, type RuleScope } from "../rules/scope";
import { at, type Difference } from "./difference";
import { itemStep, valueAt } from "./locate";
import { isUnstoredZero, type Shape } from "./shape";
import { statedValuesOf } from "./stated-values";

export interface Cleaned {
  /** The manifest as it would be created. */
  object: KubeObject;
  /** The sections that a one-of rule took out. */
  unselected: Difference[];
}

/** Takes out of a manifest what the server would not store, or must not be sent. */
export function clean(
  manifest: KubeObject,
  shape: Shape,
  rules: readonly Rule[],
  observed: KubeObject | null = null,
): Cleaned {
  const unselected: Difference[] = [];
  const stated = statedValuesOf(manifest, [observed]);

  const visit = (value: Json, here: Shape, path: FieldPath, scope: RuleScope): Json => {
    if (scope.awaited.length === 0 && !holdsNull(value)) return value;
    const isMasked = (part: Json): boolean => stated.isMasked(path, part);
    const below = (item: Json, itemShape: Shape, step: Step, position?: number): Json =>
      typeof item === "object"
        ? visit(item, itemShape, [...path, step], scopeBelow(scope, { step, position, item, isMasked }, 0, item))
        : item;
    if (Array.isArray(value)) {
      return value.map((item, index) => below(item, here.item(), itemStep(here, item) ?? { index }, index));
    }
    if (!isObject(value)) return value;
    const excluded = new Map(unselectedByRules(value, scope));
    const entries = Object.entries(value).map(([field, child]): [string, Json | undefined] => {
      const why = excluded.get(field);
      if (why !== undefined) unselected.push(notWritten([...path, { field }], child, why));
      if (why !== undefined) return [field, undefined];
      if (child !== null || here.field(field).keepsNull) return [field, below(child, here.field(field), { field })];
      // Sent as it is, as Helm does, a null in a map is stored as a zero. Either reading of it is in sync.
      const live = here.form === "map" ? valueAt(observed, [...path, { field }], shape) : undefined;
      return [field, live === "" || (live === "0" && here.field(field).isQuantity) ? live : undefined];
    });
    return objectOf(entries);
  };

  const content = withoutBookkeepingAnnotations(contentOf(manifest));
  const object = visit(foldStringData(content), shape, [], rootScope(rules));
  return { object: object as KubeObject, unselected };
}

/** Without a null or a rule, there is nothing to take out. */
function holdsNull(value: Json | undefined): boolean {
  if (typeof value !== "object" || value === null) return value === null;
  if (Array.isArray(value)) return value.some(holdsNull);
  for (const key in value) if (holdsNull(value[key])) return true;
  return false;
}

function notWritten(path: FieldPath, desired: Json, why: string): Difference {
  const reason = `A one-of rule leaves this section out, because ${why}.`;
  return { ...at(path), desired, observed: undefined, class: "ignored", reason, written: false };
}

/** The members of an object's one-of rules that its discriminator leaves out, each with the reason. */
function unselectedByRules(desired: Json | undefined, scope: RuleScope): [string, string][] {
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
