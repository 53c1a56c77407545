import { describeRef } from "../manifest/identity";
import { ApiError } from "../model/error";
import type { Identity, Step } from "../model/records";
import { mayOverride, needsConfirmation, whyBarred } from "../model/why-not";
import { storedPolicies } from "../store/declarations";
import { appendHistory, appendSourceHistory } from "../store/history";
import { findProgress, saveProgress, type Progress } from "../store/progress";
import { findReconciliations } from "../store/reconciliations";
import { findSource } from "../store/sources";
import type { Reader, Store } from "../store/store";
import { transition } from "../store/transitions";
import { decideBatch } from "./decide";

export interface StepAddress {
  source: string;
  revisionId: string;
  stepId: string;
}

/** Lets what follows go ahead without the step. A hook that is skipped is never written. */
export function skipStep(store: Store, by: Identity, address: StepAddress, reason: string): Promise<void> {
  return store.transaction(async (transaction) => {
    const { progress, step } = await openTo(transaction, address, "skip");
    const happening = { type: "step-skipped", by, comment: reason } as const;
    const ids = step.kind === "hook" ? step.reconciliationIds : [];
    await requireSayOver(transaction, by, ids);
    if (ids.length > 0) await appendHistory(transaction, ids, happening);
    else await appendSourceHistory(transaction, { ...address, summary: describeStep(step) }, happening);
    if ((await transition(transaction, ids, "withdraw", `Skipped by ${by.name}: ${reason}`)) < ids.length)
      throw new ApiError("wrong-state", "The hook has begun, so it cannot be skipped now.");
    const skipped = { ...progress.memory.skipped, [step.id]: `Skipped by ${by.name}: ${reason}` };
    await saveProgress(transaction, address.revisionId, { ...progress, memory: { ...progress.memory, skipped } });
  });
}

/** Only an admin, or someone whose approval of a hook would count, may skip it. Otherwise a skip would undo a policy. */
async function requireSayOver(reader: Reader, by: Identity, ids: readonly string[]): Promise<void> {
  const [row] = await findReconciliations(reader, ids);
  if (!row?.approval || mayOverride(by, row)) return;
  const { barred, policies } = row.approval;
  const cannot = `Cannot skip ${describeRef(row.object)}.`;
  const bar = whyBarred(barred, by, "you");
  if (bar !== null) throw new ApiError("against-policy", `${cannot} ${bar}`);
  for (const { name, from = [], including = [] } of await storedPolicies(reader)) {
    const groups = [...from, ...including];
    if (policies.includes(name) && groups.length > 0 && !groups.some((group) => by.groups.includes(group)))
      throw new ApiError("against-policy", `${cannot} The policy ${name} leaves that to ${groups.join(" or ")}.`);
  }
}

/** A failed hook or write is approved again, under the same policies. Any other step begins anew. */
export async function retryStep(store: Store, by: Identity, address: StepAddress): Promise<void> {
  const { step } = await openTo(store, address, "retry");
  if (step.kind === "hook" || step.kind === "write") return approveFailed(store, by, step);
  await store.transaction(async (transaction) => {
    const { progress } = await openTo(transaction, address, "retry");
    await appendSourceHistory(transaction, { ...address, summary: describeStep(step) }, { type: "step-retried", by });
    const steps = progress.steps.filter(({ id }) => id !== step.id);
    await saveProgress(transaction, address.revisionId, { ...progress, steps });
  });
}

async function approveFailed(store: Store, by: Identity, { reconciliationIds }: Step): Promise<void> {
  const failed = (await findReconciliations(store, reconciliationIds)).filter(({ state }) => state === "failed");
  const destructive = failed.find(needsConfirmation);
  if (destructive) {
    const message = `This deletes ${describeRef(destructive.object)}. Approve that change again on its own page.`;
    throw new ApiError("confirmation-required", message);
  }
  const { items } = await decideBatch(store, by, "approve", {
    items: failed.map(({ id, digest }) => ({ id, digest })),
  });
  for (const item of items) if ("problem" in item) throw ApiError.from(item.problem);
}

async function openTo(
  reader: Reader,
  { source, revisionId, stepId }: StepAddress,
  action: Step["actions"][number],
): Promise<{ progress: Progress; step: Step }> {
  const progress = await findProgress(reader, revisionId);
  const step = progress?.steps.find(({ id }) => id === stepId);
  if (!progress || !step) throw new ApiError("not-found", "The revision has no such step.");
  if ((await findSource(reader, source))?.revisionId !== revisionId || progress.outcome === "replaced")
    throw new ApiError("wrong-state", "A later revision has replaced this one.");
  if (!step.actions.includes(action))
    throw new ApiError("wrong-state", `Cannot ${action} the step "${step.title}", which is ${step.state}.`);
  return { progress, step };
}

function describeStep({ title, object, kind }: Step): string {
  return kind === "hook" && object ? `${title} ${describeRef(object)}` : title;
}
