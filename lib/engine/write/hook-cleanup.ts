import type { Cluster } from "../../cluster/cluster";
import { NEVER_RECREATED } from "../../kinds/recreation";
import { describeRef, groupKindOf, type ObjectRef } from "../../manifest/identity";
import { scrub } from "../../manifest/secret";
import { findHookRun } from "../../store/hook-runs";
import type { Member } from "../../store/progress";
import type { StoredSource } from "../../store/sources";
import type { Context } from "../context";
import { isBeingDeleted, uidOf } from "../queue/situation";
import type { Performed } from "../steps/release";

/** Deletes what these hooks created, if they succeeded. Their plans said so when they were approved. */
export async function cleanUp({ store, cluster }: Context, source: StoredSource, hooks: Member[]): Promise<Performed> {
  for (const { id, ref } of hooks.filter(({ state }) => state === "applied").reverse()) {
    const run = await findHookRun(store, id);
    if (!run?.uid) continue;
    const deleted = await deleteHookObject(
      cluster.actingAs(source.serviceAccount),
      { ...ref, name: run.name },
      run.uid,
    );
    if (deleted.kind !== "done") return deleted;
  }
  return { kind: "done" };
}

/** Deletes that very object and no namesake. It reads first, so that a second call sends nothing. */
export async function deleteHookObject(cluster: Cluster, ref: ObjectRef, uid: string): Promise<Performed> {
  if (groupKindOf(ref) in NEVER_RECREATED) return { kind: "done" };
  const read = await cluster.read(ref);
  if (read.kind === "failed") return { kind: "wait", reason: read.message };
  if (read.kind === "missing" || uidOf(read.object) !== uid || isBeingDeleted(read.object)) return { kind: "done" };
  const answer = await cluster.delete(ref, { uid }, { dryRun: false });
  if (answer.kind === "accepted" || (answer.kind === "refused" && [404, 409].includes(answer.code)))
    return { kind: "done" };
  const words = scrub(answer.kind === "refused" ? answer.message : answer.doubt.message, [read.object]);
  const reason = `${describeRef(ref)} could not be deleted: ${words}`;
  return { kind: answer.kind === "unavailable" && answer.doubt.cause === "outage" ? "wait" : "failed", reason };
}
