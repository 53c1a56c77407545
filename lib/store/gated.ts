import { hash as digest } from "node:crypto";
import { groupOf, identityOf, type ObjectRef } from "../manifest/identity";
import { printJson } from "../manifest/json-text";
import { OPEN_STATES, type ReconciliationEvent, type ReconciliationState } from "../model/states";
import type { Digest } from "../plan";
import type { Plan } from "../plan/types";
import { firstIdAt } from "./ids";
import { REF_COLUMNS, refFrom } from "./lists";
import { freezePlan } from "./plans";
import type { Reader, Transaction } from "./store";
import { transition } from "./transitions";

/** One requester's writes to one object, at one gate. It has a row in `objects`, with no manifest and no revision. */
export interface Lane {
  source: string;
  cluster: string;
  ref: ObjectRef;
  requester: string;
}

/** A gate's open reconciliation. */
export interface Held {
  id: string;
  source: string;
  ref: ObjectRef;
  state: ReconciliationState;
  digest: string;
  frozen: boolean;
  message: string | null;
  updatedAt: number;
  /** As the gate wrote it. */
  outcome: string;
}

const IDLE = { verdict: "in-sync", summary: "No write is held" } as const;
const IDLE_PLAN = printJson({
  ...{ verdict: IDLE.verdict, verified: true, fields: [], impacts: [], problems: [], patch: [] },
  ...{ desired: null, observed: null, predicted: null },
} satisfies Plan);

export function laneId({ source, cluster, ref, requester }: Lane): string {
  return digest("sha256", printJson([source, cluster, identityOf(ref), requester])).slice(0, 24);
}

/** Each key that is given narrows it. */
export async function findHeld(
  { db }: Reader,
  {
    lane,
    state,
    ...columns
  }: { lane?: Lane; id?: string; state?: ReconciliationState; source?: string; cluster?: string; kind?: string },
): Promise<Held[]> {
  const all = db
    .selectFrom("reconciliations")
    .select(["id", "source", "state", "digest", "frozen", "message", "updated_at", "outcome", ...REF_COLUMNS])
    .where((row) => row.and(columns));
  const some = lane
    ? all.where("open_for", "=", laneId(lane))
    : all.where("state", "in", state ? [state] : OPEN_STATES).where("requester", "is not", null);
  return (await some.execute()).map(({ id, source, state, digest, frozen, message, outcome, ...row }) => ({
    ...{ id, source, state, digest, message, ref: refFrom(row), outcome: outcome ?? "" },
    ...{ frozen: frozen === 1, updatedAt: Date.parse(row.updated_at) },
  }));
}

/** The sources on whose behalf Driftgate is writing this object now. */
export async function sourcesWriting({ db }: Reader, cluster: string, ref: ObjectRef): Promise<string[]> {
  const rows = await db
    .selectFrom("reconciliations")
    .select(["source", "cluster", ...REF_COLUMNS])
    .where("state", "=", "applying")
    .where("requester", "is", null)
    .execute();
  return rows
    .filter((row) => row.cluster === cluster && identityOf(refFrom(row)) === identityOf(ref))
    .map(({ source }) => source);
}

/** A lane's latest reconciliations since a time, newest first. */
export function openedSince(
  { db }: Reader,
  lane: Lane,
  since: number,
  limit: number,
): Promise<{ state: ReconciliationState; basis: string; created_at: string }[]> {
  const rows = db
    .selectFrom("reconciliations")
    .select(["state", "basis", "created_at"])
    .where("object_id", "=", laneId(lane));
  return rows.where("id", ">", firstIdAt(since)).orderBy("id", "desc").limit(limit).execute();
}

/** How many of a requester's reconciliations at a gate are in these states, of those opened since a time. */
export async function countOpened(
  { db }: Reader,
  { source, requester }: Lane,
  states: ReconciliationState[],
  since = 0,
): Promise<number> {
  const { count } = await db
    .selectFrom("reconciliations")
    .select(db.fn.countAll().as("count"))
    .where("state", "in", states)
    .where((row) => row.and({ requester, source }))
    .where("id", ">", firstIdAt(since))
    .executeTakeFirstOrThrow();
  return Number(count);
}

/** Opens a pending reconciliation in a lane that has none open, and gives its id. */
export async function openHeld(
  transaction: Transaction,
  lane: Lane,
  {
    summary,
    outcome,
    ...frozen
  }: { plan: Plan; summary: string; digest: Digest; basis: string; outcome: string; message: string | null },
): Promise<string> {
  const { db, changed } = transaction;
  const { source, cluster, requester, ref } = lane;
  const { apiVersion, kind, name } = ref;
  const [id, namespace] = [laneId(lane), ref.namespace ?? ""];
  const latest = {
    api_version: apiVersion,
    verdict: frozen.plan.verdict,
    summary,
    plan: printJson(frozen.plan),
    planned_at: new Date().toISOString(),
  };
  await db
    .insertInto("objects")
    .values({
      ...{ id, source, cluster, requester, kind, namespace, name, api_group: groupOf(apiVersion), ...latest },
      search: `${kind} ${namespace && `${namespace}/`}${name} ${requester}`.toLowerCase(),
      sort_key: `${`${namespace} ${kind} ${name}`.slice(0, 400)} ${id}`,
      ...{ revision_id: "", manifest_hash: "", sealed_manifest: "" },
    })
    .onConflict((conflict) => conflict.column("id").doUpdateSet(latest))
    .execute();
  changed.add("objects").add("sources");
  const { id: opened } = await freezePlan(transaction, id, frozen);
  await saveOutcome(transaction, opened, outcome);
  return opened;
}

export async function saveLatestPlan({ db }: Transaction, lane: Lane, plan: Plan): Promise<void> {
  await db
    .updateTable("objects")
    .set({ plan: printJson(plan) })
    .where("id", "=", laneId(lane))
    .execute();
}

export async function saveOutcome({ db }: Transaction, id: string, outcome: string): Promise<void> {
  await db.updateTable("reconciliations").set({ outcome }).where("id", "=", id).execute();
}

export async function sayOfHeld({ db, changed }: Transaction, id: string, message: string): Promise<void> {
  await db.updateTable("reconciliations").set({ message }).where("id", "=", id).execute();
  changed.add("reconciliations");
}

/** Moves a gate's reconciliation to a closed state, after which its object has nothing to show. */
export async function closeHeld(
  transaction: Transaction,
  id: string,
  event: ReconciliationEvent,
  message: string | null,
): Promise<void> {
  const { db, changed } = transaction;
  if ((await transition(transaction, [id], event, message)) === 0) return;
  await db
    .updateTable("objects")
    .set({ ...IDLE, plan: IDLE_PLAN, planned_at: new Date().toISOString() })
    .where("id", "=", db.selectFrom("reconciliations").select("object_id").where("id", "=", id))
    .execute();
  changed.add("objects").add("sources");
}

/** Forgets a cluster's lanes that have held nothing since a time. Their reconciliations stay, as history. */
export async function forgetIdleLanes({ db, changed }: Transaction, cluster: string, since: number): Promise<void> {
  const { numDeletedRows } = await db
    .deleteFrom("objects")
    .where((row) => row.and({ cluster, verdict: IDLE.verdict }))
    .where("requester", "is not", null)
    .where("planned_at", "<", new Date(since).toISOString())
    .executeTakeFirstOrThrow();
  if (numDeletedRows > 0n) changed.add("objects").add("sources");
}
