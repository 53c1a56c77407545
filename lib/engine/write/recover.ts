import type { KubeObject } from "../../manifest/identity";
import type { Answer } from "../../plan/types";
import { substanceHash } from "../queue/assess";
import { compare } from "../queue/compare";
import { describeDeletion, isBeingDeleted, uidOf } from "../queue/situation";
import { reasonOf, waiting, type Attempt, type Intent, type Outcome, type Recreate } from "./attempt";

/** A quota's usage is counted again some time after a delete, and until then it refuses the old object too. */
const QUOTA_PATIENCE_MS = 60_000;

/**
 * Decides from the cluster what became of a write: after a crash, after a lost answer, or after the delete of a
 * recreate, which it then finishes. It can be called any number of times. Null if the object shows no sign of the write.
 */
export async function settle(attempt: Attempt, intent: Intent): Promise<Outcome | null> {
  const { cluster, store } = attempt.context;
  if (intent.cluster !== cluster.fingerprint) {
    return waiting(
      "This write began on another cluster of the same name. It is settled once that one is served again.",
    );
  }
  const read = await cluster.actingAs(intent.account).read(attempt.due.ref);
  if (read.kind === "failed") return waiting(read.message);
  const observed = read.kind === "found" ? read.object : null;

  const { recreate, prunes } = intent;
  if (prunes !== undefined) {
    const survives = observed && uidOf(observed) === prunes && !isBeingDeleted(observed);
    return survives ? null : attempt.applied(intent);
  }
  if (recreate && !observed) return createAnew(attempt, intent, recreate);
  if (recreate && observed && uidOf(observed) === recreate.uid) {
    if (!isBeingDeleted(observed)) return null;
    return waiting(`${describeDeletion(observed)} Its replacement is created once it is gone.`);
  }
  if (recreate?.refusal !== undefined) return attempt.putBack(recreate.refusal);
  if (substanceHash(store, observed) === intent.before) return null;
  return judgeChanged(attempt, intent, observed);
}

/** The object has changed since the write was sent. An approval pays for one write, so it is never sent again. */
async function judgeChanged(attempt: Attempt, intent: Intent, observed: KubeObject | null): Promise<Outcome> {
  const { cluster } = attempt.context;
  const resolution = await cluster.resolve(attempt.due.ref);
  if (resolution.kind === "failed") return waiting(resolution.message);

  if (observed && resolution.kind === "served") {
    const situation = { kind: "comparable", observed, openApi: resolution.openApi, awaits: null } as const;
    const comparison = await compare(cluster.actingAs(intent.account), intent.target, situation);
    if (!comparison) return { kind: "again" };
    const { plan, doubt } = comparison.planned;
    if (plan.verdict === "in-sync") return attempt.applied(intent);
    if (doubt?.cause === "outage")
      return waiting(reasonOf({ kind: "unavailable", doubt }, intent.target.desired, observed));
  }
  return attempt.failed("Someone else changed the object before the write was confirmed, and it is not in sync.");
}

async function createAnew(attempt: Attempt, intent: Intent, recreate: Recreate): Promise<Outcome> {
  const { object, previous, refusal, overQuotaSince } = recreate;
  const cluster = attempt.context.cluster.actingAs(intent.account);
  const answer = await cluster.create(refusal === undefined ? object : previous, { dryRun: false });
  if (answer.kind === "accepted") return refusal === undefined ? attempt.applied(intent) : attempt.putBack(refusal);

  const reason = reasonOf(answer, object, previous);
  const stillToCome = waiting(`The old object is deleted, and the create is being tried again: ${reason}`);
  if (isPassing(answer)) return stillToCome;
  if (refusal !== undefined) {
    // The intent now holds the only copy of the old object, so this never ends in failure. The next try starts over.
    await attempt.intend({ ...intent, recreate: { ...recreate, refusal: undefined } }, "resume");
    return waiting(
      `The old object is deleted, and its replacement was refused: ${refusal} It could not be put back either: ${reason} ` +
        "Both are kept, and are tried again until one is accepted or someone else creates the object.",
    );
  }
  const isOverQuota = answer.kind === "refused" && answer.quota !== undefined;
  if (isOverQuota && Date.now() - (overQuotaSince ?? Date.now()) < QUOTA_PATIENCE_MS) {
    if (overQuotaSince === undefined)
      await attempt.intend({ ...intent, recreate: { ...recreate, overQuotaSince: Date.now() } }, "resume");
    return stillToCome;
  }

  const restoring = { ...intent, recreate: { ...recreate, refusal: reason } };
  await attempt.intend(restoring, "resume");
  return createAnew(attempt, restoring, restoring.recreate);
}

function isPassing(answer: Exclude<Answer, { kind: "accepted" }>): boolean {
  return answer.kind === "refused"
    ? ["AlreadyExists", "Conflict"].includes(answer.reason)
    : answer.doubt.cause === "outage";
}
