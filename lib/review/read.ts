import type {
  Health,
  Identity,
  PolicyList,
  Reconciliation,
  ReconciliationRow,
  Revision,
  TrackedObject,
} from "../model/records";
import type { Plan } from "../plan/types";
import { freezeAt } from "../policy/freeze";
import { withinGrants } from "../policy/match";
import { groupChanges } from "../report/group-changes";
import { storedPolicies } from "../store/declarations";
import { withDriftTimes } from "../store/drifts";
import { getObject } from "../store/objects";
import { findMembers, getReconciliation, lastApplied } from "../store/reconciliations";
import { memberChanges } from "../store/revision-members";
import { getRevisionRow } from "../store/revisions";
import type { Reader } from "../store/store";
import { rollbackFrom } from "./rollback-offer";

/** Reads the store, and also knows how live objects are faring. */
export interface LiveReader extends Reader {
  /** By object id. */
  healthOf(objects: { id: string; cluster: string }[]): Promise<Map<string, Health>>;
}

/** An object with its whole plan. The store has only a brief one for most that are in sync, so their engine is asked. */
export async function getFullObject(
  reader: Reader,
  id: string,
  planInFull: (object: { id: string; cluster: string }) => Promise<Plan | null>,
): Promise<Omit<TrackedObject, "health">> {
  const object = await getTimedObject(reader, id);
  const isBrief = object.verdict === "in-sync" && object.plan.observed === null && object.requester === null;
  if (!isBrief) return object;
  const plan = await planInFull(object);
  return plan ? { ...object, plan } : getTimedObject(reader, id);
}

async function getTimedObject(reader: Reader, id: string): Promise<Omit<TrackedObject, "health">> {
  const object = await getObject(reader, id);
  return { ...object, plan: await withDriftTimes(reader, id, object.plan) };
}

/** With `asOf`, an id, it has only the members that had joined when that id was made. */
export async function getRevision(reader: LiveReader, id: string, asOf?: string): Promise<Revision> {
  const revision = await getRevisionRow(reader, id);
  const membership = { revisionId: id, asOf };
  const changes = await memberChanges(reader, membership);
  const rows = withoutReplaced((await findMembers(reader, membership)).filter((row) => changes.has(row.id)));
  const members = rows.flatMap(({ id, object }) => {
    const change = changes.get(id);
    return change ? [{ id, object, change }] : [];
  });
  return {
    ...revision,
    ...withoutRunHooks(revision, rows),
    ...groupChanges(members),
    rollback: await rollbackFrom(reader, revision),
    reconciliations: await withHealth(reader, rows),
  };
}

/** A hook that has run is not planned again, so its object is `skipped`. To its revision it is a write like any other. */
function withoutRunHooks(
  { counts, unplanned }: Pick<Revision, "counts" | "unplanned">,
  rows: ReconciliationRow[],
): Pick<Revision, "counts" | "unplanned"> {
  const ran = new Set(
    rows.filter(({ object, state }) => object.hook && state === "applied").map(({ object }) => object.id),
  );
  const rest = unplanned.filter(({ id, verdict }) => verdict !== "skipped" || !ran.has(id));
  const moved = unplanned.length - rest.length;
  return {
    unplanned: rest,
    counts: { ...counts, skipped: counts.skipped - moved, "in-sync": counts["in-sync"] + moved },
  };
}

/**
 * Takes members oldest first. One that ended unwritten gives way to a later one for its object. If that one belongs
 * only to a later revision it is not here, so no page offers a change that its own revision did not ask for.
 */
function withoutReplaced(rows: ReconciliationRow[]): ReconciliationRow[] {
  const latest = new Map(rows.map((row) => [row.object.id, row]));
  return rows.filter((row) => row.state === "applied" || latest.get(row.object.id) === row);
}

/** The live object speaks only for the last write to it, so no other reconciliation gets its health. Nor does a hook. */
export async function withHealth<Row extends ReconciliationRow>(reader: LiveReader, rows: Row[]): Promise<Row[]> {
  const written = rows
    .filter(({ state, object }) => state === "applied" && !object.hook)
    .map(({ object }) => object.id);
  const last = await lastApplied(reader, written);
  const health = await reader.healthOf(rows.filter(({ id }) => last.has(id)).map(({ object }) => object));
  return rows.map((row) => (last.has(row.id) ? { ...row, health: health.get(row.object.id) ?? null } : row));
}

export async function getLiveReconciliation(reader: LiveReader, id: string): Promise<Reconciliation> {
  const reconciliation = await getReconciliation(reader, id);
  const [live = reconciliation] = await withHealth(reader, [reconciliation]);
  return live;
}

export async function listPolicies(reader: Reader, { grants }: Identity): Promise<PolicyList> {
  const policies = (await storedPolicies(reader)).flatMap((policy) => withinGrants(policy, grants) ?? []);
  return { items: policies.map((policy) => ({ ...policy, frozen: freezeAt([policy], Date.now()).frozen })) };
}
