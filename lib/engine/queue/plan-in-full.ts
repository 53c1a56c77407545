import type { Plan } from "../../plan/types";
import type { Context } from "../context";
import { assess } from "./assess";
import type { Planner } from "./plan-queue";
import { situate } from "./situation";

/** Writes out what `BRIEF_PLAN` stands for, from the watch. Null, once its plan is stored, if the object is not in sync. */
export async function planInFull(context: Context, planner: Planner, id: string): Promise<Plan | null> {
  const { cluster, registry } = context;
  const entry = registry.get(id);
  if (!entry) return null;
  const { wanted, verdict = "in-sync" } = entry;
  if (verdict === "in-sync") {
    const { plan } = await assess(context, entry, wanted, await situate(cluster, registry, entry, false), {
      detail: "full",
    });
    if (plan.verdict === "in-sync") return plan;
  }
  await planner.settle([id]);
  return null;
}
