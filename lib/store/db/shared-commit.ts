import { isDatabaseFault } from "../../model/error";
import type { Job, Transaction } from "./tables";

/** Does one thing for many items, and gives a result for each. */
export type BulkJob<Item, Result> = (transaction: Transaction, items: Item[]) => Promise<Result[]>;

export interface Work {
  job: BulkJob<never, unknown>;
  item: unknown;
}

/** Neighbouring items of one job. */
interface Step {
  job: Work["job"];
  items: unknown[];
}

/**
 * Does the work in order, in one transaction. If a job is at fault, each half is done again by itself, since one item
 * that can never be stored would otherwise keep out all that are retried with it. Never rejects.
 */
export async function commitTogether(
  store: { transaction<Result>(job: Job<Result>): Promise<Result> },
  all: Work[],
): Promise<PromiseSettledResult<unknown>[]> {
  const progress = { isInJobs: false };
  try {
    const values = await store.transaction(async (transaction) => {
      progress.isInJobs = true;
      const results = [];
      for (const { job, items } of stepsOf(all)) results.push(...(await job(transaction, items as never[])));
      progress.isInJobs = false;
      return results;
    });
    return values.map((value) => ({ status: "fulfilled", value }));
  } catch (reason) {
    if (all.length === 1 || !progress.isInJobs || isDatabaseFault(reason))
      return all.map(() => ({ status: "rejected", reason }));
    const middle = Math.floor(all.length / 2);
    return [
      ...(await commitTogether(store, all.slice(0, middle))),
      ...(await commitTogether(store, all.slice(middle))),
    ];
  }
}

function stepsOf(all: Work[]): Step[] {
  const steps: Step[] = [];
  for (const { job, item } of all) {
    const last = steps.at(-1);
    if (last?.job === job) last.items.push(item);
    else steps.push({ job, items: [item] });
  }
  return steps;
}
