import type { KubeObject } from "../../manifest/identity";
import { planObject } from "../../plan";
import { askCluster } from "../queue/ask-cluster";
import { planInputOf, substanceHash } from "../queue/assess";
import { describeDeletion, isBeingDeleted, uidOf } from "../queue/situation";
import { reasonOf, waiting, type Attempt, type Intent, type Outcome } from "./attempt";
import { createAnew } from "./recreate";

/**
 * Decides from the cluster what became of a write: after a crash, after a lost answer, or after the delete of a
 * recreate, which it then finishes. It can be called any number of times. Null if the object shows no sign of the write.
 */
export async function recover(attempt: Attempt, intent: Intent): Promise<Outcome | null> {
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
  if (recreate?.refusal !== undefined) return attempt.putBack(intent, recreate.refusal);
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
    const asking = planObject(planInputOf(intent.target, situation, "brief"));
    const answered = await askCluster(cluster.actingAs(intent.account), asking, situation);
    if (!answered) return { kind: "again" };
    const { plan, doubt } = answered.planned;
    if (plan.verdict === "in-sync") return attempt.applied(intent);
    if (doubt?.cause === "outage")
      return waiting(reasonOf({ kind: "unavailable", doubt }, intent.target.desired, observed));
  }
  return attempt.overwritten(intent);
}
