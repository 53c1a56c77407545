import { groupBy } from "../manifest/group-by";
import type { LoopCause } from "../model/records";
import type { Field, Plan } from "../plan/types";
import { listOf } from "../text/wording";

type Cause = LoopCause["cause"];
type Explain = (operator: string, others: string) => string;

/** In the order in which they are shown: what needs mending in the operator's object comes before its comparison. */
const CAUSES: Record<Exclude<Cause, "none">, Explain> = {
  contested: (operator, others) =>
    `${others} wrote another value than ${operator} wants. Each write undoes the other's. Leave the field to one of them.`,
  unsteady: (operator) =>
    `${operator} wrote this last, and now wants something else. If its input has not changed, it builds a new value each time, such as a timestamp, or a webhook rewrites the value.`,
  reordered: (operator) =>
    `The items are in another order. If ${operator} builds this list from a map, the order changes from one pass to the next. Sort it.`,
  missing: (operator) =>
    `${operator} wants this, and the live object lacks it. If it has been sent before, the API server drops it as unknown, or something removes it.`,
  overwrites: (operator, others) =>
    `${others} added this. If ${operator} writes its whole object, it takes this out, and it is then added again. Patch only your own fields.`,
  defaults: (operator) =>
    `The API server fills this in. If ${operator} compares whole objects, it finds a difference after every write.`,
  spelling: (operator) =>
    `The cluster stores the same value in another spelling. If ${operator} compares it literally, it finds a difference after every write.`,
};

/** Why an operator that wants the plan's desired object would keep writing it. Empty unless there are two sides. */
export function explainLoop({ fields, observed, verdict }: Plan, operator: string): LoopCause[] {
  if (!observed || ["skipped", "unknown"].includes(verdict)) return [];
  const byCause = groupBy(fields, (field) => causeOf(field, operator));
  const causes = Object.entries(CAUSES).flatMap(([cause, explain]) => {
    const own = byCause.get(cause as Cause) ?? [];
    const others = [...new Set(own.flatMap(({ manager }) => (manager && manager !== operator ? manager : [])))];
    const message = explain(operator, listOf(others) || "Someone else");
    return own.length > 0 ? [{ cause: cause as Cause, message, paths: own.map(({ path }) => path) }] : [];
  });
  const message = `Nothing here gives ${operator} a reason to write. See whether it writes without comparing, or wakes itself by writing status, such as a timestamp.`;
  return causes.length > 0 ? causes : [{ cause: "none", message, paths: [] }];
}

function causeOf({ class: fieldClass, triggers, desired, observed, manager }: Field, operator: string): Cause {
  if (triggers) {
    if (observed === undefined) return "missing";
    if (manager !== undefined && manager !== operator) return "contested";
    return Array.isArray(desired) && Array.isArray(observed) ? "reordered" : "unsteady";
  }
  if (fieldClass === "equivalent") return "spelling";
  if (fieldClass === "defaulted" || fieldClass === "allocated") return "defaults";
  return fieldClass === "foreign" ? "overwrites" : "none";
}
