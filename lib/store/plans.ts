import { createHash } from "node:crypto";
import { describeRef } from "../manifest/identity";
import { parseJson, printJson } from "../manifest/json-text";
import type { ReconciliationState, Rejection } from "../model/records";
import type { Digest } from "../plan";
import type { Plan, Verdict } from "../plan/types";
import { changeOf } from "../report/group-summary";
import { appendAudit } from "./audit";
import { valuesTable } from "./db/bulk";
import { removeDropped, type Desired, type ObjectHead } from "./desired";
import { abandonDrifts } from "./drifts";
import { appendHistory } from "./history";
import { nextId } from "./ids";
import { REF_COLUMNS, refFrom } from "./lists";
import { rejectionsOf } from "./rejections";
import { joinRevision } from "./revision-members";
import type { Reader, Transaction } from "./store";
import { transition } from "./transitions";

export interface PlanRecord {
  head: ObjectHead;
  verdict: Verdict;
  /** The plan as JSON. */
  text: string;
  summary: string;
  resultHash: string;
  /** Undefined leaves the stored one. */
  previous: Desired | undefined;
  finishedHash: string | null;
  trackedUid: string | null;
  /** As JSON. */
  deployer?: string | null;
}

/**
 * Takes from one to a few hundred plans, each of another object, and says of each whether that has an open
 * reconciliation. Null for one that is left out because the source has changed the object since `head`.
 */
export async function savePlans(
  transaction: Transaction,
  records: readonly PlanRecord[],
): Promise<({ hasOpen: boolean } | null)[]> {
  const { db, vault, changed } = transaction;
  const plans = valuesTable(
    "plans",
    records.map(({ head, verdict, text, summary, resultHash, previous, finishedHash, trackedUid, deployer }) => ({
      object_id: head.id,
      manifest_hash: head.hash,
      claim: head.claim ?? "",
      verdict,
      plan: text,
      summary,
      result_hash: resultHash,
      finished_hash: finishedHash,
      tracked_uid: trackedUid,
      deployer: deployer ?? null,
      previous_hash: previous?.hash ?? null,
      sealed_previous: previous && previous.hash !== head.hash ? vault.seal(previous.manifest) : null,
    })),
  );
  const rows = await db
    .updateTable("objects")
    .from(plans)
    .set((row) => ({
      verdict: row.ref("plans.verdict"),
      plan: row.ref("plans.plan"),
      summary: row.ref("plans.summary"),
      result_hash: row.ref("plans.result_hash"),
      planned_at: new Date().toISOString(),
      finished_hash: row.ref("plans.finished_hash"),
      tracked_uid: row.ref("plans.tracked_uid"),
      deployer: row.ref("plans.deployer"),
      previous_hash: row.fn.coalesce("plans.previous_hash", "objects.previous_hash"),
      sealed_previous: row.fn.coalesce("plans.sealed_previous", "objects.sealed_previous"),
    }))
    .whereRef("objects.id", "=", "plans.object_id")
    .whereRef("objects.manifest_hash", "=", "plans.manifest_hash")
    .whereRef((row) => row.fn.coalesce("objects.claim", row.val("")), "=", "plans.claim")
    .returning((row) => [
      "id",
      row.selectFrom("reconciliations").select("state").whereRef("open_for", "=", "objects.id").as("open_state"),
    ])
    .execute();
  const saved = new Map(rows.map(({ id, open_state }) => [id, { hasOpen: open_state !== null }]));
  for (const { head, previous, finishedHash, trackedUid } of records.filter(({ head }) => !saved.has(head.id))) {
    const earlier = previous && { previous_hash: previous.hash, sealed_previous: vault.seal(previous.manifest) };
    const memory = { finished_hash: finishedHash, tracked_uid: trackedUid, ...earlier };
    await db.updateTable("objects").set(memory).where("id", "=", head.id).execute();
  }
  changed.add("objects").add("sources");
  return records.map(({ head }) => saved.get(head.id) ?? null);
}

export interface OpenReconciliation {
  id: string;
  state: ReconciliationState;
  verdict: Verdict;
  digest: Digest;
  verified: boolean;
  basis: string;
  message: string | null;
}

export async function findOpen({ db }: Reader, objectId: string): Promise<OpenReconciliation | undefined> {
  const row = await db
    .selectFrom("reconciliations")
    .select(["id", "state", "verdict", "digest_parts", "verified", "basis", "message"])
    .where("open_for", "=", objectId)
    .executeTakeFirst();
  if (!row) return undefined;
  const { id, state, verdict, digest_parts, verified, basis, message } = row;
  const digest = parseJson(digest_parts) as unknown as Digest;
  return { id, state, verdict, digest, verified: verified === 1, basis, message };
}

/** Freezes the object's stored plan as a pending reconciliation, with the rejections that stand against it. */
export async function freezePlan(
  transaction: Transaction,
  objectId: string,
  { plan, digest, basis, message }: { plan: Plan; digest: Digest; basis: string; message: string | null },
): Promise<{ id: string; rejections: Rejection[] }> {
  const { db, changed } = transaction;
  const rejections = await rejectionsOf(transaction, objectId, { plan, digest });
  const {
    previous_hash: previous,
    manifest_hash: manifest,
    ...copied
  } = await db
    .selectFrom("objects")
    .select(["source", "revision_id", "cluster", "api_group", ...REF_COLUMNS, "search", "verdict", "summary", "plan"])
    .select(["requester", "hook", "previous_hash", "manifest_hash"])
    .where("id", "=", objectId)
    .executeTakeFirstOrThrow();
  const id = nextId();
  const now = new Date().toISOString();
  await db
    .insertInto("reconciliations")
    .values({
      ...copied,
      id,
      object_id: objectId,
      open_for: objectId,
      state: "pending",
      digest: digest.digest,
      digest_parts: printJson(digest),
      verified: plan.verified ? 1 : 0,
      frozen: 0,
      puts_back: copied.hook === null && onlyPutsBack(plan, previous === manifest) ? 1 : 0,
      basis,
      message,
      impacts: printJson(plan.impacts),
      rejections: rejections.length > 0 ? JSON.stringify(rejections) : null,
      change: printJson(changeOf(plan, (text) => createHash("sha256").update(text).digest("base64url"))),
      created_at: now,
      updated_at: now,
      checked_at: plan.verified ? now : null,
    })
    .execute();
  await joinRevision(transaction, objectId);
  await appendHistory(transaction, [id], { type: "opened", by: copied.requester ?? undefined });
  changed.add("reconciliations");
  return { id, rejections };
}

/**
 * `hasArrived`: the manifest has been in the cluster as it is now. Without that, the plan says whether it has moved. A
 * field's `reverts` does not, since a new value may overwrite a hand edit too.
 */
function onlyPutsBack({ verdict, fields }: Plan, hasArrived: boolean): boolean {
  if (verdict === "delete" || hasArrived) return verdict !== "delete";
  const written = fields.filter(({ triggers }) => triggers);
  return written.length > 0 && written.every((field) => field.class === "drifted");
}

/** Sets what is outside both the frozen plan and the state. */
export async function annotate(
  { db, changed }: Transaction,
  id: string,
  values: { basis: string } | { successor_id: string },
): Promise<void> {
  await db.updateTable("reconciliations").set(values).where("id", "=", id).execute();
  changed.add("reconciliations");
}

/** Notes that the API server has just accepted a dry run of each object's open reconciliation, if that has this digest. */
export async function markChecked(
  transaction: Transaction,
  checked: { objectId: string; digest: string }[],
): Promise<undefined[]> {
  const { db, changed } = transaction;
  const rows = checked.map(({ objectId, digest }) => ({ object_id: objectId, digest }));
  await db
    .updateTable("reconciliations")
    .from(valuesTable("checked", rows))
    .set({ checked_at: new Date().toISOString() })
    .whereRef("open_for", "=", "checked.object_id")
    .whereRef("reconciliations.digest", "=", "checked.digest")
    .execute();
  changed.add("reconciliations");
  return checked.map(() => undefined);
}

/** Records that an object is left in the cluster, once for each time that its source drops it. */
export async function noteOrphaned(transaction: Transaction, objectId: string, message: string): Promise<void> {
  const row = await transaction.db
    .updateTable("objects")
    .set({ orphaned_at: new Date().toISOString() })
    .where("id", "=", objectId)
    .where("orphaned_at", "is", null)
    .returning(["source", "revision_id", ...REF_COLUMNS])
    .executeTakeFirst();
  if (!row) return;
  const { source, revision_id: revisionId } = row;
  const summary = `${describeRef(refFrom(row))} left its source`;
  await appendAudit(transaction, { type: "orphaned", source, revisionId, objectId, summary, message });
}

/** For an object that neither its source nor the cluster holds. Someone else may have deleted it first. */
export async function forgetGone(transaction: Transaction, objectId: string): Promise<void> {
  if (!(await removeDropped(transaction, objectId))) return;
  await abandonDrifts(transaction, { objectIds: [objectId] });
  const open = await findOpen(transaction, objectId);
  if (open) await transition(transaction, [open.id], "resolve", null);
}
