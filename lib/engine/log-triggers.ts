import type { Logger } from "pino";
import { describeRef } from "../manifest/identity";
import type { Json } from "../manifest/json";
import { printJson } from "../manifest/json-text";
import type { Plan } from "../plan/plan";
import type { Wanted } from "./registry";

const LONGEST_VALUE = 200;

/** Called as a reconciliation opens, and so once for each. The plan's values are already masked. */
export function logTriggers(log: Logger, { ref, source }: Wanted, plan: Plan, reconciliation: string): void {
  const about = { source: source.name, object: describeRef(ref), reconciliation };
  log.info({ ...about, verdict: plan.verdict }, "Waiting for a decision");
  for (const { path, class: fieldClass, observed, desired } of plan.fields.filter(({ triggers }) => triggers)) {
    log.info(
      { ...about, path, class: fieldClass, from: shortened(observed), to: shortened(desired) },
      "Field triggers a write",
    );
  }
}

function shortened(value: Json | undefined): string {
  const text = value === undefined ? "<absent>" : typeof value === "string" ? value : printJson(value);
  return text.length > LONGEST_VALUE ? `${text.slice(0, LONGEST_VALUE)}…` : text;
}
