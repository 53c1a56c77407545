import { groupKindOf, type KubeObject } from "../../manifest/identity";
import { get, listAt, textAt } from "../../manifest/json";
import { CUT_SHORT, type Desired } from "../../store/desired";

/** What is remembered of a Job that the cluster deletes by itself once it has finished. */
interface Memory {
  wanted: Desired;
  previous: Desired | null;
  /** The hash of the manifest whose Job was seen with a TTL, or `CUT_SHORT`. */
  finishedHash: string | null;
}

/** Whether a missing object is a Job that has run. One that went unseen counts as such, since a second run may do harm. */
export function hasExpired({ wanted, previous, finishedHash }: Memory): boolean {
  if (finishedHash !== null) return finishedHash === wanted.hash;
  return previous?.hash === wanted.hash && hasTtl(wanted.manifest);
}

/** Admission may have given the Job a TTL that its manifest lacks. */
export function noteSeen(memory: Memory, observed: KubeObject | null): void {
  if (observed) memory.finishedHash = hasTtl(observed) ? (memory.previous?.hash ?? null) : null;
}

/** A Job may be gone again before it is first seen. */
export function noteWritten(memory: Memory): void {
  memory.finishedHash = null;
}

export function noteGone(memory: Memory, last: KubeObject): void {
  if (hasTtl(last) && !hasExpiry(last)) memory.finishedHash = CUT_SHORT;
}

/** Whether this is a finished Job that the cluster will delete by itself. */
export function hasExpiry(object: KubeObject | null): boolean {
  if (!object || !hasTtl(object)) return false;
  return listAt(object, "status", "conditions").some(
    (condition) =>
      ["Complete", "Failed"].includes(textAt(condition, "type") ?? "") && textAt(condition, "status") === "True",
  );
}

function hasTtl(object: KubeObject): boolean {
  return groupKindOf(object) === "Job.batch" && typeof get(object, "spec", "ttlSecondsAfterFinished") === "number";
}
