import type { Cluster } from "../../cluster/cluster";
import type { KubeObject } from "../../manifest/identity";
import { mayClear, type Write } from "../../plan/types";
import { isClearToResend, isClearToWrite } from "../../review/enforce";
import { covers } from "../../review/follow-plan";
import { intentOf } from "../../store/approvals";
import { findOpen, type OpenReconciliation } from "../../store/plans";
import type { Context } from "../context";
import { substanceHash, targetOf, type Assessment } from "../queue/assess";
import type { Entry } from "../queue/registry";
import { reportingPatch } from "../queue/report-update";
import { uidOf } from "../queue/situation";
import { reasonOf, waiting, type Attempt, type Intent, type Outcome } from "./attempt";
import { deleteGuarded, patchGuarded, type GuardedAnswer } from "./guarded";
import { settle } from "./recover";

/** Takes an approved or applying reconciliation as far as it can go now. Every real write starts here. */
export async function advance(attempt: Attempt): Promise<Outcome> {
  const open = await findOpen(attempt.context.store, attempt.due.objectId);
  if (open?.id !== attempt.due.id) return { kind: "over" };
  if (open.state === "applying") return resume(attempt, open);
  return open.state === "approved" ? writeApproved(attempt) : { kind: "over" };
}

async function writeApproved(attempt: Attempt): Promise<Outcome> {
  const { context, due } = attempt;
  const entry = context.registry.get(due.objectId);
  if (!entry) return { kind: "again" };

  // Storing the fresh plan supersedes or resolves the reconciliation if the approval no longer holds.
  const fresh = await attempt.planAfresh(entry);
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
    entry.wanted.resultHash = null;
    return { kind: "again" };
  }
  // The transport would refuse it too, but only once it is `applying`, and can no longer be rejected.
  const obstacle = await context.cluster.identity.obstacle("write");
  if (obstacle !== null) return waiting(obstacle);
  if (!(await isClearToWrite(context.store, due.id, plan))) return { kind: "over" };
  return (await carryOut(attempt, entry, fresh, "start")) ?? attempt.unwritten();
}

/**
 * A request that timed out, or whose sender was killed, can still take effect after the object was found untouched.
 * So the intent is kept while the write is checked and sent again, and the guards let only one of the two through.
 */
async function resume(attempt: Attempt, open: OpenReconciliation): Promise<Outcome> {
  const intent = (await intentOf(attempt.context.store, open.id)) as Intent | null;
  if (!intent) return { kind: "again" };
  const outcome = (await settle(attempt, intent)) ?? (await resend(attempt, open)) ?? (await settle(attempt, intent));
  return outcome ?? attempt.unwritten();
}

/** Null if nothing was written. */
async function resend(attempt: Attempt, open: OpenReconciliation): Promise<Outcome | null> {
  const { context, due } = attempt;
  const entry = context.registry.get(due.objectId);
  if (!entry) return null;
  const fresh = await attempt.planAfresh(entry);
  if ((fresh.doubt && mayClear(fresh.doubt)) || !isPaidFor(context, entry, open, fresh)) return null;
  return (await isClearToResend(context.store, due.id, fresh.plan)) ? carryOut(attempt, entry, fresh, "resume") : null;
}

type Writable = Assessment & { write: Write };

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

/** Stores the intent, and then sends the write. Null if the object is no longer the one that was planned from. */
async function carryOut(
  attempt: Attempt,
  entry: Entry,
  { wanted, situation: { observed }, write }: Writable,
  event: "start" | "resume",
): Promise<Outcome | null> {
  const { cluster, store } = attempt.context;
  const intent: Intent = {
    cluster: cluster.fingerprint,
    account: wanted.source.serviceAccount,
    target: targetOf(entry, wanted),
    desired: { manifest: wanted.manifest, hash: wanted.hash },
    before: substanceHash(store, observed),
    ...(write.verb === "delete" && observed && { prunes: uidOf(observed) }),
    ...(write.verb === "recreate" &&
      observed && { recreate: { uid: uidOf(observed), object: write.object, previous: write.previous } }),
  };
  if (!(await attempt.intend(intent, event))) return { kind: "over" };

  const sendIt = (): Promise<GuardedAnswer> => send(cluster.actingAs(intent.account), write, observed);
  const isPatch = write.verb === "update" && observed !== null;
  const answer = await (isPatch ? reportingPatch(attempt.context, wanted, observed, sendIt) : sendIt());
  if (answer.kind === "accepted") return intent.recreate ? settle(attempt, intent) : attempt.applied(intent);
  if (answer.kind === "moved") return null;

  const reason = reasonOf(answer, intent.target.desired, observed);
  const cause = answer.kind === "unavailable" ? answer.doubt.cause : "refused";
  // The write may have arrived, so it stays `applying` until the cluster shows whether it did.
  if (cause === "outage") return waiting(reason);
  if (cause !== "prerequisite") return attempt.failed(reason);
  await attempt.unwritten();
  return waiting(reason);
}

async function send(cluster: Cluster, write: Write, observed: KubeObject | null): Promise<GuardedAnswer> {
  if (write.verb === "create") {
    const answer = await cluster.create(write.object, { dryRun: false });
    return answer.kind === "refused" && ["AlreadyExists", "Conflict"].includes(answer.reason)
      ? { kind: "moved" }
      : answer;
  }
  if (!observed) return { kind: "moved" };
  return write.verb === "update"
    ? patchGuarded(cluster, observed, write.patch, { dryRun: false })
    : deleteGuarded(cluster, observed);
}
