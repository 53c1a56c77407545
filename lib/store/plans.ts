import { createHash } from "node:crypto";
import type { ReconciliationState } from "../api/contract";
import { parseJson, printJson } from "../manifest/json-text";
import type { Digest } from "../plan/digest";
import type { Plan, Verdict } from "../plan/plan";
import { changeOf } from "../report/group-changes";
import { REF_COLUMNS } from "./address";
import type { Desired, ObjectHead } from "./desired";
import { appendHistory } from "./history";
import { nextId } from "./ids";
import { joinRevision } from "./revision-members";
import type { Reader, Transaction } from "./store";

export interface PlanRecord {
  plan: Plan;
  /** `plan` as JSON. */
  text: string;
  summary: string;
  resultHash: string;
  /** Undefined leaves the stored one. */
  previous: Desired | undefined;
  finishedHash: string | null;
  trackedUid: string | null;
}

/** False, with the plan left out, if the source has changed the object since `head`: that change is planned next. */
export async function savePlan(
  { db, vault, changed }: Transaction,
  head: ObjectHead,
  record: PlanRecord,
): Promise<boolean> {
  const { plan, text, summary, resultHash, previous, finishedHash, trackedUid } = record;
  const row = db.updateTable("objects").where("id", "=", head.id);
  const memory = {
    finished_hash: finishedHash,
    tracked_uid: trackedUid,
    ...(previous && { previous_hash: previous.hash, sealed_previous: vault.seal(previous.manifest) }),
  };
  const { numUpdatedRows } = await row
    .set({
      verdict: plan.verdict,
      plan: text,
      summary,
      result_hash: resultHash,
      planned_at: new Date().toISOString(),
      ...memory,
    })
    .where("manifest_hash", "=", head.hash)
    .where("claim", head.claim === null ? "is" : "=", head.claim)
    .executeTakeFirstOrThrow();
  if (numUpdatedRows === 0n) await row.set(memory).execute();
  changed.add("objects").add("sources");
  return numUpdatedRows > 0n;
}

export interface OpenReconciliation {
  id: string;
  state: ReconciliationState;
  verdict: Verdict;
  digest: Digest;
  verified: boolean;
  basis: string;
  message: string | null;
  intent: unknown;
}

export async function findOpen({ db, vault }: Reader, objectId: string): Promise<OpenReconciliation | undefined> {
  const row = await db
    .selectFrom("reconciliations")
    .select(["id", "state", "verdict", "digest_parts", "verified", "basis", "message", "sealed_intent"])
    .where("open_for", "=", objectId)
    .executeTakeFirst();
  if (!row) return undefined;
  const { id, state, verdict, basis, message, sealed_intent: sealed } = row;
  const digest = parseJson(row.digest_parts) as unknown as Digest;
  return {
    id,
    state,
    verdict,
    digest,
    verified: row.verified === 1,
    basis,
    message,
    intent: sealed && vault.unseal(sealed),
  };
}

/** Freezes the object's stored plan as a pending reconciliation, and gives its id. */
export async function freezePlan(
  transaction: Transaction,
  objectId: string,
  { plan, digest, basis, message }: { plan: Plan; digest: Digest; basis: string; message: string | null },
): Promise<string> {
  const { db, changed } = transaction;
  const copied = await db
    .selectFrom("objects")
    .select(["source", "revision_id", "cluster", "api_group", ...REF_COLUMNS, "search", "verdict", "summary", "plan"])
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
      basis,
      message,
      impacts: printJson(plan.impacts),
      change: printJson(changeOf(plan, (text) => createHash("sha256").update(text).digest("base64url"))),
      created_at: now,
      updated_at: now,
      checked_at: plan.verified ? now : null,
    })
    .execute();
  await joinRevision(transaction, objectId);
  await appendHistory(transaction, [id], { type: "opened" });
  changed.add("reconciliations");
  return id;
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

/** Notes that the API server has just accepted a dry run of the object's open reconciliation, if that has this digest. */
export async function markChecked({ db, changed }: Transaction, objectId: string, { digest }: Digest): Promise<void> {
  await db
    .updateTable("reconciliations")
    .set({ checked_at: new Date().toISOString() })
    .where("open_for", "=", objectId)
    .where("digest", "=", digest)
    .execute();
  changed.add("reconciliations");
}
