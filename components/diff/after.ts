import { entriesAt, get, objectOf, type Json, type JsonObject } from "@/lib/manifest/json";
import { keysOfPointer, type PatchOperation } from "@/lib/manifest/patch";
import type { Field, Plan } from "@/lib/plan/types";
import type { Compared } from "./render-diff";

export interface After {
  /** With the object as it would be in the place of desired. */
  compared: Compared;
  /** Where that object comes from. */
  hint: string;
}

/** The API server's prediction or, without one, the nearest thing that the plan knows. */
export function afterOf(plan: Plan): After {
  const { verdict, observed, desired, predicted, patch } = plan;
  const after = (object: JsonObject | null, hint: string, valueOf: (field: Field) => Json | undefined): After => {
    const fields = plan.fields
      .map((field) => ({ ...field, desired: valueOf(field) }))
      .filter((field) => field.observed !== undefined || field.desired !== undefined);
    return { compared: { observed, desired: object, fields }, hint };
  };

  if (predicted) return after(predicted, "as the API server predicts", (field) => field.predicted);
  if (verdict === "delete") return after(null, "deleted", () => undefined);
  if (verdict === "create" || verdict === "recreate") {
    return after(desired, "no prediction: the manifest alone", (field) => field.desired);
  }
  if (verdict !== "update") return after(observed, "unchanged: nothing is written", (field) => field.observed);
  const patched = patch.reduce<Json | undefined>((root, one) => applied(root, keysOfPointer(one.path), one), observed);
  return after(patched as JsonObject, "no prediction: observed, patched", (field) =>
    field.triggers || field.class === "ride-along" ? field.desired : field.observed,
  );
}

function applied(node: Json | undefined, [key, ...rest]: string[], operation: PatchOperation): Json | undefined {
  if (key === undefined) return operation.op === "remove" ? undefined : operation.value;
  if (!Array.isArray(node)) {
    const entries = new Map<string, Json | undefined>(entriesAt(node));
    return objectOf([...entries.set(key, applied(get(node, key), rest, operation))]);
  }
  const item = applied(node[Number(key)], rest, operation);
  const replaced = operation.op === "add" && rest.length === 0 ? 0 : 1;
  return node.toSpliced(Number(key), replaced, ...(item === undefined ? [] : [item]));
}
