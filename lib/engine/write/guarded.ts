import type { Cluster, WriteOptions } from "../../cluster/cluster";
import { versionOf } from "../../cluster/read";
import { refOf, type KubeObject } from "../../manifest/identity";
import { equal, type Json } from "../../manifest/json";
import { guardBesideStatus, guardByVersion, type PatchOperation } from "../../manifest/patch";
import type { Answer } from "../../plan/types";
import { sameSubstance, uidOf } from "../queue/situation";

/** `moved`: nothing was written, because the object is no longer the one that was planned from. */
export type GuardedAnswer = Answer | { kind: "moved" };

const TRIES = 5;

/** A patch addresses list items by index, so it means what was planned only on the object that was planned from. */
export function patchGuarded(
  cluster: Cluster,
  observed: KubeObject,
  patch: readonly PatchOperation[],
  options: WriteOptions,
): Promise<GuardedAnswer> {
  return sendGuarded(
    cluster,
    observed,
    (latest, tries) => (tries > 1 ? guardBesideStatus(latest, observed, patch) : guardByVersion(latest)),
    (guard) => cluster.patch(refOf(observed), [...guard, ...patch], options),
  );
}

/** A delete has no finer guard than the resourceVersion, so the last try under status churn holds only to the uid. */
export function deleteGuarded(cluster: Cluster, observed: KubeObject): Promise<GuardedAnswer> {
  return sendGuarded(
    cluster,
    observed,
    (latest, tries) => (tries < TRIES ? versionOf(latest) : undefined),
    (resourceVersion) => cluster.delete(refOf(observed), { uid: uidOf(observed), resourceVersion }, { dryRun: false }),
  );
}

async function sendGuarded<Guard>(
  cluster: Cluster,
  observed: KubeObject,
  guardOf: (latest: KubeObject, tries: number) => Guard,
  send: (guard: Guard) => Promise<Answer>,
): Promise<GuardedAnswer> {
  let latest = observed;
  for (let tries = 1; tries <= TRIES; tries++) {
    const guard = guardOf(latest, tries);
    const answer = await send(guard);
    if (!mayBeGuard(answer)) return answer;

    const read = await cluster.read(refOf(observed));
    if (read.kind !== "found" || !sameSubstance(read.object, observed)) break;
    // A refusal is the server's own if the guard would still pass, unless it is a conflict with a change of status.
    const isConflict = answer.code === 409 && versionOf(read.object) !== versionOf(latest);
    if (!isConflict && equal(guardOf(read.object, tries) as Json, guard as Json)) return answer;
    latest = read.object;
  }
  return { kind: "moved" };
}

/** A failed `test`, like a path that is no longer there, is a 422 with no causes. */
function mayBeGuard(answer: Answer): answer is Extract<Answer, { kind: "refused" }> {
  return (
    answer.kind === "refused" &&
    ([404, 409].includes(answer.code) || (answer.code === 422 && answer.causes.length === 0))
  );
}
