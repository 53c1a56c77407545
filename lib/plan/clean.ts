import type { KubeObject } from "../manifest/identity";
import { isObject, objectOf, type Json } from "../manifest/json";
import { foldStringData } from "../manifest/secret";
import { contentOf, withoutBookkeepingAnnotations } from "./bookkeeping";
import { at, type Difference } from "./difference";
import type { FieldPath, Step } from "./field-path";
import { itemStep } from "./item-step";
import { valueAt } from "./locate";
import type { Rule } from "./rule";
import { rootScope, scopeBelow, type RuleScope } from "./rule-scope";
import type { Shape } from "./shape";
import { unselectedByRules } from "./unselected";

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

  const visit = (value: Json, here: Shape, path: FieldPath, scope: RuleScope): Json => {
    if (scope.awaited.length === 0 && !holdsNull(value)) return value;
    const below = (child: Json, childShape: Shape, step: Step, position?: number): Json =>
      typeof child === "object"
        ? visit(child, childShape, [...path, step], scopeBelow(scope, { step, position, item: child }, 0, child))
        : child;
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
