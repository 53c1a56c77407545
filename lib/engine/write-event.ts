import { describeRef, type KubeObject } from "../manifest/identity";
import { shorten } from "../plan/wording";
import { listHistory } from "../store/history";
import type { Context } from "./context";
import type { DueWrite } from "../store/writes";
import { uidOf } from "./situation";

const REASONS: Partial<Record<string, string>> = { create: "Created", recreate: "Recreated", delete: "Deleted" };
const LONGEST_MESSAGE = 1000;

/** `failed` is for a recreate whose old object was put back. */
type Ending = "applied" | "failed";

/** Leaves a Kubernetes Event that names the approvers of a write. Never rejects: the write has happened. */
export async function leaveEvent(context: Context, due: DueWrite, ending: Ending): Promise<void> {
  const { cluster, log } = context;
  let reason;
  try {
    const answer = await cluster.create(await eventOf(context, due, ending), { dryRun: false });
    if (answer.kind === "accepted") return;
    reason = answer.kind === "refused" ? answer.message : answer.doubt.message;
  } catch (error) {
    reason = String(error);
  }
  log.warn({ object: describeRef(due.ref), reconciliation: due.id, reason }, "The write's Event could not be recorded");
}

async function eventOf(
  { store, registry }: Context,
  { id, objectId, ref }: DueWrite,
  ending: Ending,
): Promise<KubeObject> {
  const [entry] = (await listHistory(store, { reconciliation: id, type: [ending], limit: 1 })).items;
  if (!entry) throw new Error("The write is not in the audit log.");
  const live = await registry.get(objectId)?.watch?.tracking.current();
  const { apiVersion, kind, namespace, name } = ref;
  const isApplied = ending === "applied";
  const reason = isApplied ? (REASONS[entry.verdict ?? ""] ?? "Updated") : "Restored";
  return {
    apiVersion: "v1",
    kind: "Event",
    metadata: {
      // A reconciliation can fail many times.
      name: `driftgate.${isApplied ? id : entry.id}`,
      // Kubernetes keeps the events of cluster-scoped objects in `default`.
      namespace: namespace ?? "default",
    },
    // `kubectl describe` finds an object's events by its uid.
    involvedObject: {
      apiVersion,
      kind,
      name,
      ...(namespace !== null && { namespace }),
      ...(live?.kind === "found" && { uid: uidOf(live.object) }),
    },
    type: isApplied ? "Normal" : "Warning",
    reason,
    message: shorten(
      `${reason} by Driftgate, approved by ${entry.by ?? "nobody on record"} (reconciliation ${id})`,
      LONGEST_MESSAGE,
    ),
    source: { component: "driftgate" },
    reportingComponent: "driftgate",
    firstTimestamp: entry.at,
    lastTimestamp: entry.at,
    count: 1,
  };
}
