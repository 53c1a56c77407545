import type { Logger } from "pino";
import { maskText } from "../manifest/credential-text";
import { describeRef } from "../manifest/identity";
import { parsePath, printPath } from "../plan/field-path";
import type { Plan } from "../plan/plan";
import type { Wanted } from "./registry";

/** Called as a reconciliation opens, and so once for each. A log is kept long and read by many, so it gets no value. */
export function logTriggers(log: Logger, { ref, source }: Wanted, plan: Plan, reconciliation: string): void {
  const about = { source: source.name, object: describeRef(ref), reconciliation };
  log.info({ ...about, verdict: plan.verdict }, "Waiting for a decision");
  for (const { path, class: fieldClass } of plan.fields.filter(({ triggers }) => triggers))
    log.info({ ...about, path: withoutValues(path), class: fieldClass }, "Field triggers a write");
}

/** A path names a set's item by its value, and a keyed item by its key, which may be an address with a password. */
function withoutValues(path: string): string {
  if (!path.includes("=")) return path;
  const steps = parsePath(path).map((step) => {
    if ("value" in step) return { any: "item" as const };
    const pairs = "key" in step ? Object.entries(step.key).map((pair) => pair.join("=")) : [];
    return pairs.some((pair) => maskText(pair) !== pair) ? { any: "item" as const } : step;
  });
  return printPath(steps);
}
