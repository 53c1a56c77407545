import { hash as digest } from "node:crypto";
import { describeRef } from "../manifest/identity";
import { remembering } from "../manifest/remembering";
import { ApiError, isApiError } from "../model/error";
import {
  sharedRevisionSchema,
  sharedRowSchema,
  type Identity,
  type NewShare,
  type ObjectRow,
  type ReconciliationRow,
  type Revision,
  type Share,
  type Shared,
  type SharedReconciliation,
} from "../model/records";
import { describeTime } from "../model/why-not";
import { MAX_UNPLANNED } from "../report/export-markdown";
import { groupChanges } from "../report/group-changes";
import { changeOf, type ChangeSummary } from "../report/group-summary";
import { maskSummarised } from "../report/mask-plan";
import { appendAudit, type Actor } from "../store/audit";
import { appendHistory, appendSourceHistory, type Happening } from "../store/history";
import { nextId } from "../store/ids";
import { getObject } from "../store/objects";
import { getReconciliationRow } from "../store/reconciliations";
import { frozenPlans, isMember } from "../store/revision-members";
import { getRevisionRow } from "../store/revisions";
import { addShare, findMaker, findShare, getShare, removeShares, resumeShare, type WhichShares } from "../store/shares";
import type { Reader, Store, Transaction } from "../store/store";
import { hashOf, randomSecret } from "../store/vault";
import { getLiveReconciliation, getRevision, type LiveReader } from "./read";

type Masked = Pick<ReconciliationRow, "summary" | "impacts"> & { change: ChangeSummary };

/** By reconciliation. Its plan is frozen, and each open page of a link asks again every few seconds. */
const slotOf = remembering(20_000, (): { masked?: Masked } => ({}));

const hash = (text: string): string => digest("sha256", text, "base64url");

/** The token is given this once. Only its hash is stored. */
export function createShare(store: Store, by: Identity, request: NewShare): Promise<Share & { token: string }> {
  return store.transaction(async (transaction) => {
    const token = randomSecret();
    const now = Date.now();
    const share = {
      id: nextId(),
      ...(await subjectOf(transaction, request)),
      person: by.person,
      createdBy: by.name,
      createdAt: new Date(now).toISOString(),
      expiresAt: new Date(now + request.expiresInSeconds * 1000).toISOString(),
    };
    await addShare(transaction, share, hashOf(token), by);
    await record(transaction, share, {
      type: "shared",
      by,
      message: `The link works until ${describeTime(share.expiresAt)}.`,
    });
    return { ...(await getShare(transaction, share.id)), token };
  });
}

export function revokeShare(store: Store, by: Actor, id: string): Promise<void> {
  return store.transaction(async (transaction) => {
    if ((await revokeShares(transaction, by, { id })) === 0) throw new ApiError("not-found", "There is no such link.");
  });
}

/** Says how many there were. */
export async function revokeShares(transaction: Transaction, by: Actor, which: WhichShares): Promise<number> {
  const shares = await removeShares(transaction, which);
  for (const share of shares) await record(transaction, share, { type: "share-revoked", by, message: originOf(share) });
  return shares.length;
}

/** Ends its suspension, if it has one. */
export function enableShare(store: Store, by: Actor, id: string): Promise<Share> {
  return store.transaction(async (transaction) => {
    const share = await getShare(transaction, id);
    if (!share.suspended) return share;
    await resumeShare(transaction, id);
    const { source, title: summary } = share;
    await appendAudit(transaction, { type: "share-enabled", by, source, summary, message: originOf(share) });
    return { ...share, suspended: false };
  });
}

function originOf({ createdBy, createdAt }: Share): string {
  return `${createdBy} made the link at ${createdAt}.`;
}

/** A link shows no more than its maker could share then, and may see now. */
export async function makerOf(reader: Reader, token: string): Promise<Pick<Identity, "person" | "grants">> {
  return (await findMaker(reader, hashOf(token))) ?? noSuchLink();
}

export async function getShared(reader: LiveReader, token: string): Promise<Shared> {
  const share = (await findShare(reader, hashOf(token))) ?? noSuchLink();
  const { reconciliationId, revisionId, expiresAt } = share;
  if (reconciliationId !== null)
    return { type: "reconciliation", expiresAt, reconciliation: await shown(reader, reconciliationId) };
  // A revision gains members as the cluster drifts, and nobody chose to share those.
  const revision = await getRevision(reader, revisionId ?? noSuchLink(), share.id);
  return { type: "revision", expiresAt, revision: sharedRevisionSchema.parse(await maskRevision(reader, revision)) };
}

export async function getSharedMember(reader: LiveReader, token: string, id: string): Promise<SharedReconciliation> {
  const share = (await findShare(reader, hashOf(token))) ?? noSuchLink();
  const reaches = await isMember(reader, { revisionId: share.revisionId ?? noSuchLink(), asOf: share.id }, id);
  return reaches ? shown(reader, id) : noSuchLink();
}

async function shown(reader: LiveReader, id: string): Promise<SharedReconciliation> {
  const { plan, ...row } = maskSummarised(await getLiveReconciliation(reader, id));
  // The plan goes round the schema, which would drop a key named `__proto__` from an object.
  return { ...sharedRowSchema.parse({ ...row, impacts: plan.impacts }), plan };
}

function noSuchLink(): never {
  throw new ApiError("not-found", "This link is wrong, has expired or was revoked.");
}

async function subjectOf(
  reader: Reader,
  { reconciliationId, revisionId = "" }: NewShare,
): Promise<Pick<Share, "source" | "title" | "reconciliationId" | "revisionId">> {
  if (reconciliationId !== undefined) {
    const { object } = await getReconciliationRow(reader, reconciliationId);
    return { source: object.source, title: describeRef(object), reconciliationId, revisionId: null };
  }
  const { source } = await getRevisionRow(reader, revisionId);
  return { source, title: `A revision of ${source}`, reconciliationId: null, revisionId };
}

function record(
  transaction: Transaction,
  share: Pick<Share, "source" | "title" | "reconciliationId" | "revisionId">,
  happening: Happening,
): Promise<void> {
  return share.reconciliationId === null
    ? appendSourceHistory(transaction, { ...share, summary: share.title }, happening)
    : appendHistory(transaction, [share.reconciliationId], happening);
}

/**
 * A revision for people who are not signed in. The stored groups and summaries quote values, so they are made anew from
 * masked plans. Of the unplanned objects only the names and verdicts are left; `maskUnplanned` has their reasons.
 */
export async function maskRevision(reader: Reader, revision: Revision): Promise<Revision> {
  const slots = new Map(revision.reconciliations.map(({ id }) => [id, slotOf(id)]));
  const missing = [...slots].flatMap(([id, { masked }]) => (masked ? [] : [id]));
  for await (const frozen of frozenPlans(reader, missing)) {
    const { summary, plan } = maskSummarised(frozen);
    const slot = slots.get(frozen.id) ?? {};
    slot.masked = { summary, impacts: plan.impacts, change: changeOf(plan, hash) };
  }
  const members = revision.reconciliations.flatMap((row) => {
    const masked = slots.get(row.id)?.masked;
    return masked ? [{ row, ...masked }] : [];
  });
  return {
    ...revision,
    ...groupChanges(members.map(({ row: { id, object }, change }) => ({ id, object, change }))),
    reconciliations: members.map(({ row, summary, impacts }) => ({
      ...row,
      summary,
      impacts,
      message: null,
      object: unexplained(row.object),
    })),
    unplanned: revision.unplanned.map(unexplained),
    steps: revision.steps.map((step) => ({ ...step, message: null })),
    stoppedAt: revision.stoppedAt && { ...revision.stoppedAt, message: null },
  };
}

/** A reason may quote a value, and only the object's plan says which are credentials. Without that plan, none is given. */
export function maskUnplanned(reader: Reader, { unplanned }: Revision): Promise<ObjectRow[]> {
  const masked = unplanned.map(async (row, index) => {
    if (index >= MAX_UNPLANNED) return unexplained(row);
    try {
      const object = await getObject(reader, row.id);
      const isSame = object.summary === row.summary && object.revisionId === row.revisionId;
      return isSame ? { ...unexplained(row), summary: maskSummarised(object).summary } : unexplained(row);
    } catch (error) {
      if (isApiError(error) && error.problem.code === "not-found") return unexplained(row);
      throw error;
    }
  });
  return Promise.all(masked);
}

function unexplained(object: ObjectRow): ObjectRow {
  return { ...object, summary: "The review page says why.", note: null };
}
