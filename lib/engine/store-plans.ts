import { setImmediate } from "node:timers/promises";
import { followPlan, type CurrentPlan } from "../review/follow-plan";
import { noteOrphaned } from "../store/leaving";
import { savePlans, type PlanRecord } from "../store/plans";
import type { Transaction } from "../store/store";

export interface PlanToStore extends PlanRecord {
  current: CurrentPlan;
  /** The object stays in the cluster without a source. */
  orphaned: boolean;
}

const PLANS_A_STEP = 100;
const REVIEWS_A_TURN = 4;

/** Stores plans, and moves their reconciliations with them. Gives the id of the one that each opened, if any. */
export async function storePlans(transaction: Transaction, plans: PlanToStore[]): Promise<(string | null)[]> {
  const opened = [];
  let reviews = 0;
  for (const step of stepsOf(plans)) {
    const saved = await savePlans(transaction, step);
    for (const [index, { head, current, orphaned, summary }] of step.entries()) {
      if (saved[index] && orphaned) await noteOrphaned(transaction, head.id, summary);
      const hasReview = saved[index] && (current.digest !== null || saved[index].hasOpen);
      if (hasReview && ++reviews % REVIEWS_A_TURN === 0) await setImmediate();
      opened.push(hasReview ? await followPlan(transaction, head.id, current) : null);
    }
  }
  return opened;
}

/** No object is in a step twice, since a reconciliation copies the plan that is stored at that moment. */
function* stepsOf(plans: PlanToStore[]): Generator<PlanToStore[]> {
  const step = new Map<string, PlanToStore>();
  for (const plan of plans) {
    if (step.size === PLANS_A_STEP || step.has(plan.head.id)) {
      yield [...step.values()];
      step.clear();
    }
    step.set(plan.head.id, plan);
  }
  yield [...step.values()];
}
