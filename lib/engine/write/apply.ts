import { mayClear, type Write } from "../../plan/types";
import { isClearToResend, isClearToWrite } from "../../review/enforce";
import { covers } from "../../review/follow-plan";
import { intentOf } from "../../store/writes";
import { findOpen, type OpenReconciliation } from "../../store/plans";
import type { Context } from "../context";
import { substanceHash, targetOf, type Assessment } from "../queue/assess";
import { heirOf } from "../queue/deployers";
import type { Entry } from "../queue/entry";
import { reportingPatch } from "../queue/report-update";
import { uidOf } from "../queue/situation";
import { reasonOf, waiting, type Attempt, type Intent, type Outcome } from "./attempt";
import { deleteGuarded, patchGuarded, type GuardedAnswer } from "./guarded";
import { recover } from "./recover";

type Writable = Assessment & { write: Write };

/** A fresh plan that the approval pays for. */
interface Cleared {
  kind: "cleared";
  entry: Entry;
  fresh: Writable;
}

/** Takes an approved or applying reconciliation as far as it can go now. Every real write starts here. */
export async function apply(attempt: Attempt): Promise<Outcome> {
  const { context, due } = attempt;
  const open = await findOpen(context.store, due.objectId);
  if (open?.id !== due.id) return { kind: "over" };
  if (open.state === "applying") return resume(attempt, open);
  if (open.state !== "approved") return { kind: "over" };
  return (await carryOut(attempt, open)) ?? attempt.unwritten();
}

/** The four steps of a write. Null if nothing was written, as when the object has changed since it was planned. */
async function carryOut(attempt: Attempt, open: OpenReconciliation): Promise<Outcome | null> {
  const isFirst = open.state === "approved";

  // 1. Plan again, and go on only if that is still what was approved.
  const checked = await (isFirst ? planAgain(attempt) : planToResend(attempt, open));
  if (checked?.kind !== "cleared") return checked;

  // 2. Store the intent, so that the write can be recovered after a crash or a lost answer.
  const intent = await intentFor(attempt.context, checked);
  if (!(await attempt.storeIntent(intent, isFirst ? "start" : "resume"))) return { kind: "over" };

  // 3. Send it, guarded against any change since the plan.
  const answer = await send(attempt.context, checked.fresh);

  // 4. Store the outcome, together with the plan that follows from it.
  return storeOutcome(attempt, intent, checked.fresh, answer);
}

/**
 * A request that timed out, or whose sender was killed, can still take effect after the object was found untouched.
 * So the intent is kept while the write is checked and sent again, and the guards let only one of the two through.
 */
async function resume(attempt: Attempt, open: OpenReconciliation): Promise<Outcome> {
  const intent = (await intentOf(attempt.context.store, open.id)) as Intent | null;
  if (!intent) return { kind: "again" };
  const outcome =
    (await recover(attempt, intent)) ?? (await carryOut(attempt, open)) ?? (await recover(attempt, intent));
  return outcome ?? attempt.unwritten();
}

export async function planAgain(attempt: Attempt): Promise<Cleared | Outcome> {
  const { context, due } = attempt;
  const entry = context.registry.get(due.objectId);
  if (!entry) return { kind: "again" };

  // Storing the fresh plan supersedes or resolves the reconciliation if the approval no longer holds.
  const fresh = await attempt.planQueue.planAfresh(entry);
  const open = await findOpen(context.store, due.objectId);
  if (open?.id !== due.id || open.state !== "approved") return { kind: "over" };

  const { wanted, situation, plan, doubt } = fresh;
  if (plan.verdict === "unknown") return waiting(plan.problems.map(({ message }) => message).join(" "));
  if (doubt && mayClear(doubt)) {
    const reason = reasonOf({ kind: "unavailable", doubt }, targetOf(entry, wanted).desired, situation.observed);
    return doubt.cause === "forbidden" ? attempt.failed(reason) : waiting(reason);
  }
  if (!isPaidFor(context, entry, open, fresh)) {
    // An unchanged plan is not stored again, and only storing it closes a reconciliation that does not match it.
    entry.forgetStoredPlan();
    return { kind: "again" };
  }
  // The transport would refuse it too, but only once it is `applying`, and can no longer be rejected.
  const obstacle = await context.cluster.identity.obstacle("write");
  if (obstacle !== null) return waiting(obstacle);
  return (await isClearToWrite(context.store, due.id, plan)) ? { kind: "cleared", entry, fresh } : { kind: "over" };
}

/** `planAgain`, for a write that may have been sent before. Null if it may not be sent again. */
export async function planToResend(
  { context, planQueue, due }: Attempt,
  open: OpenReconciliation,
): Promise<Cleared | null> {
  const entry = context.registry.get(due.objectId);
  if (!entry) return null;
  const fresh = await planQueue.planAfresh(entry);
  if ((fresh.doubt && mayClear(fresh.doubt)) || !isPaidFor(context, entry, open, fresh)) return null;
  return (await isClearToResend(context.store, due.id, fresh.plan)) ? { kind: "cleared", entry, fresh } : null;
}

function isPaidFor(
  { registry }: Context,
  entry: Entry,
  open: OpenReconciliation,
  fresh: Assessment,
): fresh is Writable {
  const { digest, write, wanted } = fresh;
  // Another source may have claimed it while the dry run was out.
  return (
    digest !== null && write !== null && covers(open, digest) && entry.wanted === wanted && !registry.rivalOf(entry)
  );
}

export async function intentFor({ cluster, store, registry }: Context, { entry, fresh }: Cleared): Promise<Intent> {
  const { wanted, write } = fresh;
  const { observed } = fresh.situation;
  const heir =
    write.verb === "delete"
      ? undefined
      : await heirOf(entry, wanted, observed === null, () => registry.managerOf(wanted.source.name));
  return {
    heir,
    cluster: cluster.fingerprint,
    account: wanted.source.serviceAccount,
    target: targetOf(entry, wanted),
    desired: { manifest: wanted.manifest, hash: wanted.hash },
    before: substanceHash(store, observed),
    ...(write.verb === "delete" && observed && { prunes: uidOf(observed) }),
    ...(write.verb === "recreate" &&
      observed && { recreate: { uid: uidOf(observed), object: write.object, previous: write.previous } }),
  };
}

async function send(context: Context, { wanted, situation: { observed }, write }: Writable): Promise<GuardedAnswer> {
  const cluster = context.cluster.actingAs(wanted.source.serviceAccount);
  if (write.verb === "create") {
    const answer = await cluster.create(write.object, { dryRun: false });
    const hasAppeared = answer.kind === "refused" && ["AlreadyExists", "Conflict"].includes(answer.reason);
    return hasAppeared ? { kind: "moved" } : answer;
  }
  if (!observed) return { kind: "moved" };
  // A recreate starts with its delete, too.
  if (write.verb !== "update") return deleteGuarded(cluster, observed);
  return reportingPatch(context, wanted, observed, () =>
    patchGuarded(cluster, observed, write.patch, { dryRun: false }),
  );
}

async function storeOutcome(
  attempt: Attempt,
  intent: Intent,
  { situation }: Writable,
  answer: GuardedAnswer,
): Promise<Outcome | null> {
  // A recreate goes on as it would after a crash: from what the cluster shows.
  if (answer.kind === "accepted")
    return intent.recreate ? recover(attempt, intent) : attempt.applied(intent, answer.object);
  if (answer.kind === "moved") return null;

  const reason = reasonOf(answer, intent.target.desired, situation.observed);
  const cause = answer.kind === "unavailable" ? answer.doubt.cause : "refused";
  // The write may have arrived, so it stays `applying` until the cluster shows whether it did.
  if (cause === "outage") return waiting(reason);
  if (cause !== "prerequisite") return attempt.failed(reason);
  await attempt.unwritten();
  return waiting(reason);
}
