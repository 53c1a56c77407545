import type { Cluster } from "../cluster/cluster";
import type { KubeObject } from "../manifest/identity";
import type { Write } from "../plan/plan";
import { isClearToWrite } from "../review/enforce";
import { covers } from "../review/follow-plan";
import { findOpen } from "../store/plans";
import { substanceHash, targetOf } from "./assess";
import { reasonOf, waiting, type Attempt, type Intent, type Outcome } from "./attempt";
import { deleteGuarded, patchGuarded, type GuardedAnswer } from "./guarded";
import { settle } from "./settle";
import { uidOf } from "./situation";

/** Takes an approved or applying reconciliation as far as it can go now. Every real write starts here. */
export async function advance(attempt: Attempt): Promise<Outcome> {
  const open = await findOpen(attempt.context.store, attempt.due.objectId);
  if (open?.id !== attempt.due.id) return { kind: "over" };
  if (open.state === "applying") return settle(attempt, open.intent as Intent);
  return open.state === "approved" ? writeApproved(attempt) : { kind: "over" };
}

async function writeApproved(attempt: Attempt): Promise<Outcome> {
  const { context, planner, due } = attempt;
  const entry = context.registry.get(due.objectId);
  if (!entry) return { kind: "again" };

  // Storing the fresh plan supersedes or resolves the reconciliation if the approval no longer holds.
  const { wanted, situation, plan, doubt, digest, write } = await planner.planAfresh(entry);
  const open = await findOpen(context.store, due.objectId);
  if (open?.id !== due.id || open.state !== "approved") return { kind: "over" };

  if (plan.verdict === "unknown") return waiting(plan.problems.map(({ message }) => message).join(" "));
  const { observed } = situation;
  const target = targetOf(entry, wanted);
  if (doubt && doubt.cause !== "quota") {
    const reason = reasonOf({ kind: "unavailable", doubt }, target.desired, observed);
    return doubt.cause === "forbidden" ? attempt.failed(reason) : waiting(reason);
  }
  if (!digest || !write || !covers(open, digest) || entry.wanted !== wanted) return { kind: "again" };
  // Another source may have claimed it while the dry run was out.
  if (context.registry.rivalOf(entry)) return { kind: "again" };
  if (!(await isClearToWrite(context.store, due.id, plan))) return { kind: "over" };

  const intent: Intent = {
    cluster: context.cluster.fingerprint,
    account: wanted.source.serviceAccount,
    target,
    desired: { manifest: wanted.manifest, hash: wanted.hash },
    before: substanceHash(context.store, observed),
    ...(write.verb === "delete" && observed && { prunes: uidOf(observed) }),
    ...(write.verb === "recreate" &&
      observed && { recreate: { uid: uidOf(observed), object: write.object, previous: write.previous } }),
  };
  if (!(await attempt.intend(intent, "approved"))) return { kind: "over" };

  const answer = await send(context.cluster.actingAs(intent.account), write, observed);
  if (answer.kind === "accepted") return intent.recreate ? settle(attempt, intent) : attempt.applied(intent);
  if (answer.kind === "moved") return attempt.unwritten();

  const reason = reasonOf(answer, target.desired, observed);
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
