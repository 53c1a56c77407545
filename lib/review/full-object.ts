import type { TrackedObject } from "../api/contract";
import type { Plan } from "../plan/plan";
import { getObject } from "../store/objects";
import type { Reader } from "../store/store";

/** An object with its whole plan. The store has only a brief one for most that are in sync, so their engine is asked. */
export async function getFullObject(
  reader: Reader,
  id: string,
  planInFull: (object: { id: string; cluster: string }) => Promise<Plan | null>,
): Promise<Omit<TrackedObject, "health">> {
  const object = await getObject(reader, id);
  const isBrief = object.verdict === "in-sync" && object.plan.observed === null && object.requester === null;
  if (!isBrief) return object;
  const plan = await planInFull(object);
  return plan ? { ...object, plan } : getObject(reader, id);
}
