import { isUnknownManager } from "../kinds/managers";
import { listAt, textAt } from "../manifest/json";
import { planOffline } from "./local-plan";
import type { PlanInput } from "./plan-object";
import type { Field } from "./types";

/** A field manager that no table and no mark knows, with what it added to one object. */
export interface NewWriter {
  manager: string;
  /** Never empty. They are masked, as in a plan. */
  fields: Field[];
}

/** It makes no request, and merges only if the object has such a manager. Status and scale count for nothing. */
export function newWritersOf(input: PlanInput): NewWriter[] {
  const { observed, adopt = [], writers } = input;
  const unknown = listAt(observed, "metadata", "managedFields")
    .filter((entry) => !textAt(entry, "subresource"))
    .flatMap((entry) => textAt(entry, "manager") ?? [])
    .filter((manager) => isUnknownManager(manager, adopt, writers));
  if (unknown.length === 0) return [];

  const added = planOffline({ ...input, detail: "full" }).plan.fields.filter(isAddition);
  return [...new Set(unknown)]
    .map((manager) => ({ manager, fields: added.filter((field) => field.manager === manager) }))
    .filter(({ fields }) => fields.length > 0);
}

function isAddition(field: Field): boolean {
  return field.class === "foreign" || (field.class === "drifted" && field.desired === undefined);
}
