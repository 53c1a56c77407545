import { printJson } from "../manifest/json-text";
import { followPlan } from "../review/follow-plan";
import type { Desired } from "../store/desired";
import { markChecked, savePlan } from "../store/plans";
import type { Transaction } from "../store/store";
import type { Assessment, Context } from "./assess";
import { logTriggers } from "./log-triggers";
import type { Entry } from "./registry";
import { hasExpiry } from "./situation";

/** The end of a write. It commits together with the plan that follows it, so no reader sees one without the other. */
export interface Conclusion {
  /** `basis` is that plan's. */
  commit(transaction: Transaction, basis: string): Promise<void>;
  /** The manifest that was written. */
  applied?: Desired;
}

/** Stores a plan and moves the object's reconciliation with it. Null, at no cost, if the store has nothing to learn. */
export function record(
  { store, log }: Context,
  entry: Entry,
  assessment: Assessment,
  conclusion?: Conclusion,
): Promise<void> | null {
  const { wanted, situation, plan, summary, digest, basis } = assessment;
  const settled = plan.verdict === "in-sync" && entry.previous?.hash !== wanted.hash;
  const previous = settled ? { manifest: wanted.manifest, hash: wanted.hash } : conclusion?.applied;
  entry.previous = previous ?? entry.previous;
  if (situation.observed) entry.finishedHash = hasExpiry(situation.observed) ? (entry.previous?.hash ?? null) : null;

  const { finishedHash } = entry;
  const text = printJson(plan);
  const resultHash = store.vault.hash([digest?.digest, basis, entry.previous?.hash, finishedHash, text].join());
  if (resultHash === wanted.resultHash && !conclusion)
    return digest && plan.verified ? store.batched((transaction) => markChecked(transaction, entry.id, digest)) : null;
  wanted.resultHash = resultHash;

  const row = { plan, text, summary, resultHash, previous, finishedHash };
  const stored = store.batched(async (transaction) => {
    await conclusion?.commit(transaction, basis);
    return (await savePlan(transaction, wanted, row)) ? followPlan(transaction, entry.id, assessment) : null;
  });
  return stored.then(
    (opened) => {
      if (opened !== null) logTriggers(log, wanted, plan, opened);
    },
    (error: unknown) => {
      wanted.resultHash = null;
      throw error;
    },
  );
}
