import { hash } from "node:crypto";
import { setImmediate } from "node:timers/promises";
import type { Logger } from "pino";
import { groupBy } from "../../manifest/group-by";
import { describeRef } from "../../manifest/identity";
import { textAt } from "../../manifest/json";
import { printJson } from "../../manifest/json-text";
import { BRIEF_PLAN, type Plan } from "../../plan/types";
import { withoutValues } from "../../report/without-values";
import { enforce } from "../../review/enforce";
import { followPlan, withdrawAbandoned, type CurrentPlan } from "../../review/follow-plan";
import type { DueWrite } from "../../store/writes";
import type { Desired } from "../../store/desired";
import { annotate, forgetGone, markChecked, noteOrphaned, savePlans, type PlanRecord } from "../../store/plans";
import type { Transaction } from "../../store/store";
import { transition } from "../../store/transitions";
import type { Context } from "../context";
import type { Assessment } from "./assess";
import { observes, type Entry, type Wanted } from "./entry";
import { followDrift, type Look } from "./follow-drift";
import type { Registry } from "./registry";
import { isBeingDeleted, uidOf } from "./situation";
import { withUnrendered } from "./unrendered";

/** The end of a write. It commits together with the plan that follows it, so no reader sees one without the other. */
export interface Conclusion {
  due: DueWrite;
  event: "succeed" | "fail" | "retry";
  message: string | null;
  /** The manifest that was written. */
  applied?: Desired | undefined;
}

/** `basis` is that of the plan that follows. */
type Concluded = Conclusion & { basis: string };

interface PlanToStore extends PlanRecord {
  current: CurrentPlan;
  look: Look;
  /** The object stays in the cluster without a source. */
  orphaned: boolean;
}

const PLANS_A_CHUNK = 100;
const REVIEWS_A_TURN = 4;

/** Stores a plan and moves the object's reconciliation with it. Null, at no cost, if the store has nothing to learn. */
export function record(
  { store, registry, log }: Context,
  entry: Entry,
  assessment: Assessment,
  conclusion?: Conclusion,
): Promise<void> | null {
  const { wanted, situation, digest, basis } = assessment;
  const { plan, summary } = withUnrendered(assessment);
  if (situation.kind === "gone") {
    return store.batched(async (transaction) => {
      if (conclusion) await storeConclusions(transaction, [{ ...conclusion, basis }]);
      await forgetGone(transaction, entry.id);
    });
  }
  const isNewlyInSync = assessment.plan.verdict === "in-sync" && entry.previous?.hash !== wanted.hash;
  const inSync = isNewlyInSync ? { manifest: wanted.manifest, hash: wanted.hash } : undefined;
  const takeBack = inSync && entry.foundInSync(inSync);
  entry.foundLive(situation.observed, uidToTrack(registry, entry, assessment));

  const { finishedHash, trackedUid } = entry;
  const text = printJson(plan);
  const deployer = entry.deployer && printJson(entry.deployer);
  // It needs no key, since each part is masked or a keyed hash.
  const parts = [digest?.digest, basis, entry.previous?.hash, finishedHash, trackedUid, deployer, text];
  // The plan that a brief one stands for has changed with these, and open pages hear of that from the store.
  if (plan === BRIEF_PLAN)
    parts.push(summary, wanted.settingsHash, textAt(situation.observed, "metadata", "resourceVersion"));
  const resultHash = hash("sha256", parts.join(), "base64url");
  if (entry.isPlanStored(resultHash) && !conclusion)
    return digest && plan.verified
      ? store.batchedItem(markChecked, { objectId: entry.id, digest: digest.digest })
      : null;
  entry.planStored(wanted, resultHash);

  const row: PlanToStore = {
    head: wanted,
    verdict: plan.verdict,
    text,
    summary,
    resultHash,
    previous: inSync ?? conclusion?.applied,
    finishedHash,
    trackedUid,
    deployer,
    current: assessment,
    look: {
      head: wanted,
      source: wanted.source.name,
      plan,
      observed: situation.observed,
      witnessed: entry.witnessed,
      applied: conclusion?.event === "succeed",
    },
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
      entry.forgetStoredPlan();
      takeBack?.();
      throw error;
    },
  );
}

/** An object that has passed to another source is not this one's again when that source lets it go. */
function uidToTrack(registry: Registry, entry: Entry, { wanted, situation }: Assessment): string | null {
  if (observes(wanted) || registry.rivalOf(entry)) return null;
  return situation.kind === "comparable" && situation.observed ? uidOf(situation.observed) : entry.trackedUid;
}

/** Stores plans, and moves their reconciliations with them. Gives the id of the one that each opened, if any. */
export async function storePlans(transaction: Transaction, plans: PlanToStore[]): Promise<(string | null)[]> {
  const opened = [];
  let reviews = 0;
  for (const chunk of chunksOf(plans)) {
    const saved = await savePlans(transaction, chunk);
    await followDrift(
      transaction,
      chunk.filter((_, index) => saved[index]).map(({ look }) => look),
    );
    for (const [index, { head, current, orphaned, summary }] of chunk.entries()) {
      if (saved[index] && orphaned) await noteOrphaned(transaction, head.id, summary);
      const hasReview = saved[index] && (current.digest !== null || saved[index].hasOpen);
      if (hasReview && ++reviews % REVIEWS_A_TURN === 0) await setImmediate();
      opened.push(hasReview ? await followPlan(transaction, head.id, current) : null);
    }
  }
  return opened;
}

/** No object is in a chunk twice, since a reconciliation copies the plan that is stored at that moment. */
function* chunksOf(plans: PlanToStore[]): Generator<PlanToStore[]> {
  const chunk = new Map<string, PlanToStore>();
  for (const plan of plans) {
    if (chunk.size === PLANS_A_CHUNK || chunk.has(plan.head.id)) {
      yield [...chunk.values()];
      chunk.clear();
    }
    chunk.set(plan.head.id, plan);
  }
  yield [...chunk.values()];
}

export async function storeConclusions(transaction: Transaction, conclusions: Concluded[]): Promise<void> {
  const applied = conclusions.filter(({ event }) => event === "succeed");
  for (const [message, some] of groupBy(applied, (each) => each.message))
    await transition(
      transaction,
      some.map(({ due }) => due.id),
      "succeed",
      message,
    );
  for (const { due, event, message, basis } of conclusions) {
    if (event === "succeed") continue;
    await transition(transaction, [due.id], event, message);
    if (event === "fail") await annotate(transaction, due.id, { basis });
    await enforce(transaction, [due.id]);
  }
  await withdrawAbandoned(
    transaction,
    conclusions.map(({ due }) => due.objectId),
  );
}

/** `storePlans`, for plans that follow the end of a write. */
async function storeConcludedPlans(
  transaction: Transaction,
  items: { conclusion: Conclusion; row: PlanToStore }[],
): Promise<(string | null)[]> {
  await storeConclusions(
    transaction,
    items.map(({ conclusion, row }) => ({ ...conclusion, basis: row.current.basis })),
  );
  return storePlans(
    transaction,
    items.map(({ row }) => row),
  );
}

/** Called as a reconciliation opens, and so once for each. A log is kept long and read by many, so it gets no value. */
function logTriggers(log: Logger, { ref, source }: Wanted, plan: Plan, reconciliation: string): void {
  const about = { source: source.name, object: describeRef(ref), reconciliation };
  log.info({ ...about, verdict: plan.verdict }, "Waiting for a decision");
  for (const { path, class: fieldClass } of plan.fields.filter(({ triggers }) => triggers))
    log.info({ ...about, path: withoutValues(path), class: fieldClass }, "Field triggers a write");
}
