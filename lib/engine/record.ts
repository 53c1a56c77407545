import { hash } from "node:crypto";
import { textAt } from "../manifest/json";
import { printJson } from "../manifest/json-text";
import { BRIEF_PLAN } from "../plan/brief-plan";
import { forgetGone } from "../store/leaving";
import { markChecked } from "../store/plans";
import type { Assessment } from "./assess";
import { storeConcludedPlans, storeConclusions, type Conclusion } from "./conclusion";
import type { Context } from "./context";
import { noteSeen } from "./expiring-jobs";
import { logTriggers } from "./log-triggers";
import { observes, type Entry, type Registry } from "./registry";
import { isBeingDeleted, uidOf } from "./situation";
import { storePlans, type PlanToStore } from "./store-plans";

/** Stores a plan and moves the object's reconciliation with it. Null, at no cost, if the store has nothing to learn. */
export function record(
  { store, registry, log }: Context,
  entry: Entry,
  assessment: Assessment,
  conclusion?: Conclusion,
): Promise<void> | null {
  const { wanted, situation, plan, summary, digest, basis } = assessment;
  if (situation.kind === "gone") {
    return store.batched(async (transaction) => {
      if (conclusion) await storeConclusions(transaction, [{ ...conclusion, basis }]);
      await forgetGone(transaction, entry.id);
    });
  }
  const settled = plan.verdict === "in-sync" && entry.previous?.hash !== wanted.hash;
  const previous = settled ? { manifest: wanted.manifest, hash: wanted.hash } : conclusion?.applied;
  const earlier = entry.previous;
  entry.previous = previous ?? entry.previous;
  noteSeen(entry, situation.observed);

  entry.trackedUid = uidToTrack(registry, entry, assessment);
  const { finishedHash, trackedUid } = entry;
  const text = printJson(plan);
  // It needs no key, since each part is masked or a keyed hash.
  const parts = [digest?.digest, basis, entry.previous?.hash, finishedHash, trackedUid, text];
  // The plan that a brief one stands for has changed with these, and open pages hear of that from the store.
  if (plan === BRIEF_PLAN)
    parts.push(summary, wanted.settingsHash, textAt(situation.observed, "metadata", "resourceVersion"));
  const resultHash = hash("sha256", parts.join(), "base64url");
  if (resultHash === wanted.resultHash && !conclusion)
    return digest && plan.verified
      ? store.batchedItem(markChecked, { objectId: entry.id, digest: digest.digest })
      : null;
  // If the source has since replaced `wanted`, what the new one knows of the stored plan no longer holds.
  entry.wanted.resultHash = entry.wanted === wanted ? resultHash : null;

  const row: PlanToStore = {
    head: wanted,
    verdict: plan.verdict,
    text,
    summary,
    resultHash,
    previous,
    finishedHash,
    trackedUid,
    current: assessment,
    orphaned: plan.verdict === "orphaned" && situation.observed !== null && !isBeingDeleted(situation.observed),
  };
  const stored = conclusion
    ? store.batchedItem(storeConcludedPlans, { conclusion, row })
    : store.batchedItem(storePlans, row);
  return stored.then(
    (opened) => {
      if (opened !== null) logTriggers(log, wanted, plan, opened);
    },
    (error: unknown) => {
      // The next pass must find that the store has all this still to learn.
      entry.wanted.resultHash = null;
      if (settled && entry.previous === previous) entry.previous = earlier;
      throw error;
    },
  );
}

/** An object that has passed to another source is not this one's again when that source lets it go. */
function uidToTrack(registry: Registry, entry: Entry, { wanted, situation }: Assessment): string | null {
  if (observes(wanted) || registry.rivalOf(entry)) return null;
  return situation.kind === "comparable" && situation.observed ? uidOf(situation.observed) : entry.trackedUid;
}
