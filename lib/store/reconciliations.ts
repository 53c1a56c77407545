import { expressionBuilder, type Expression, type SqlBool } from "kysely";
import { parseJson } from "../manifest/json-text";
import { ApiError } from "../model/error";
import type {
  Approval,
  Page,
  Reconciliation,
  ReconciliationQuery,
  ReconciliationRow,
  Rejection,
} from "../model/records";
import type { Impact, Plan } from "../plan/types";
import { chunksOf } from "./db/bulk";
import type { Tables } from "./db/tables";
import { withDriftTimes } from "./drifts";
import { keyAfter, matching, pageOf } from "./lists";
import { objectRowOf } from "./objects";
import { stepBefore } from "./outcomes";
import { lastRevisionOf, memberIds, type Membership } from "./revision-members";
import { messageAsSeen, planAsSeen } from "./as-seen";
import type { Reader } from "./store";

const where = expressionBuilder<Tables, "reconciliations">();

const DECISIONS = {
  approved: "approve",
  "auto-approved": "approve",
  overridden: "approve",
  rejected: "reject",
  reopened: "reopen",
} as const;

const OWN = [
  ...(["id", "object_id", "source", "revision_id", "cluster", "api_version", "kind", "namespace", "name"] as const),
  ...([
    "requester",
    "hook",
    "state",
    "digest",
    "verdict",
    "summary",
    "impacts",
    "rejections",
    "successor_id",
    "message",
    "approval",
    "checked_at",
    "created_at",
    "updated_at",
  ] as const),
];

async function selectRows(
  { db, grants }: Reader,
  condition: Expression<SqlBool>,
  limit?: number,
  direction: "asc" | "desc" = "asc",
): Promise<ReconciliationRow[]> {
  const rows = await db
    .selectFrom("reconciliations")
    .leftJoin("objects", "objects.id", "reconciliations.object_id")
    .leftJoin("reconciliations as latest", "latest.open_for", "reconciliations.object_id")
    .select(OWN.map((column) => `reconciliations.${column}` as const))
    .select(["objects.verdict as verdict_now", "objects.summary as summary_now", "objects.revision_id as revision_now"])
    .select(["objects.note", "objects.file", "objects.derived_from", "latest.id as open_id"])
    .where(condition)
    .orderBy("reconciliations.id", direction)
    .$call((select) => (limit === undefined ? select : select.limit(limit)))
    .execute();
  return rows.map((row) => ({
    id: row.id,
    state: row.state,
    digest: row.digest,
    object: objectRowOf(
      { grants },
      {
        ...row,
        id: row.object_id,
        revision_id: row.revision_now ?? row.revision_id,
        verdict: row.verdict_now ?? "orphaned",
        summary: row.summary_now ?? "No longer tracked",
      },
    ),
    verdict: row.verdict,
    summary: row.summary,
    impacts: parseJson(row.impacts) as unknown as Impact[],
    ...(row.rejections !== null && { rejections: JSON.parse(row.rejections) as Rejection[] }),
    successorId: row.successor_id,
    message: row.message && messageAsSeen({ grants }, row.message, { cluster: row.cluster }),
    approval: row.approval === null ? null : (JSON.parse(row.approval) as Approval),
    checkedAt: row.checked_at,
    // Health is never stored. `withHealth` adds it.
    health: null,
    createdAt: row.created_at,
    updatedAt: row.updated_at,
  }));
}

/** By when they were opened, oldest first unless asked otherwise. `verdict` filters by the frozen plan's. */
export async function listReconciliations(
  reader: Reader,
  query: ReconciliationQuery,
): Promise<Page<ReconciliationRow>> {
  const newest = query.order === "newest";
  const conditions = [matching("reconciliations", query)];
  if (query.cursor) conditions.push(where("reconciliations.id", newest ? "<" : ">", keyAfter(query)));
  if (query.state?.length) conditions.push(where("reconciliations.state", "in", [...new Set(query.state)]));
  const rows = await selectRows(reader, where.and(conditions), query.limit + 1, newest ? "desc" : "asc");
  return pageOf(
    rows,
    query,
    (row) => row.id,
    (row) => row,
  );
}

export async function findReconciliations(reader: Reader, ids: readonly string[]): Promise<ReconciliationRow[]> {
  const rows = [];
  for (const chunk of chunksOf(ids))
    rows.push(...(await selectRows(reader, where("reconciliations.id", "in", chunk), chunk.length)));
  return rows;
}

/** Oldest first. */
export function findMembers(reader: Reader, membership: Membership): Promise<ReconciliationRow[]> {
  return selectRows(reader, where("reconciliations.id", "in", memberIds(reader, membership)));
}

export async function getReconciliationRow(reader: Reader, id: string): Promise<ReconciliationRow> {
  const [row] = await findReconciliations(reader, [id]);
  if (!row) throw new ApiError("not-found", "There is no such reconciliation.");
  return row;
}

export async function getReconciliation(reader: Reader, id: string): Promise<Reconciliation> {
  const row = await getReconciliationRow(reader, id);
  const { db } = reader;
  const { plan } = await db.selectFrom("reconciliations").select("plan").where("id", "=", id).executeTakeFirstOrThrow();
  const said = await db
    .selectFrom("history")
    .select(["id", "type", "actor as by", "created_at as at", "comment", "message"])
    .where("reconciliation_id", "=", id)
    .where("type", "in", [
      "approved",
      "auto-approved",
      "overridden",
      "rejected",
      "reopened",
      "commented",
      "approval-lapsed",
    ])
    .$narrowType<{ type: keyof typeof DECISIONS | "commented" | "approval-lapsed"; by: string }>()
    .orderBy("id")
    .execute();
  const frozen = planAsSeen(reader, parseJson(plan) as unknown as Plan, row.object);
  const madeAt = row.object.reconciliationId === id ? undefined : row.createdAt;
  return {
    ...row,
    revisionId: (await lastRevisionOf(reader, id)) ?? row.object.revisionId,
    plan: await withDriftTimes(reader, row.object.id, frozen, madeAt),
    waitsFor: await stepBefore(reader, { id, source: row.object.source, cluster: row.object.cluster }),
    decisions: said.flatMap(({ type, by, at, comment, message }) =>
      type === "commented" || type === "approval-lapsed"
        ? []
        : [
            {
              by,
              decision: DECISIONS[type],
              at,
              ...(comment !== null && { comment }),
              ...(message !== null && { override: message }),
            },
          ],
    ),
    lapses: said.flatMap(({ type, at, message }) =>
      type === "approval-lapsed" ? [{ at, message: message ?? "" }] : [],
    ),
    comments: said.flatMap(({ id, type, by, at, comment }) =>
      type === "commented" && comment !== null ? [{ id, by, at, comment }] : [],
    ),
  };
}

/** The last reconciliation that was applied to each of these objects. */
export async function lastApplied({ db }: Reader, objectIds: readonly string[]): Promise<Set<string>> {
  const ids = new Set<string>();
  for (const chunk of chunksOf(objectIds)) {
    const rows = await db
      .selectFrom("reconciliations")
      .select(db.fn.max<string>("id").as("id"))
      .where("object_id", "in", chunk)
      .where("state", "=", "applied")
      .groupBy("object_id")
      .execute();
    for (const { id } of rows) ids.add(id);
  }
  return ids;
}
