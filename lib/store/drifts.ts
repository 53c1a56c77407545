import { sql, type SelectQueryBuilder, type SqlBool } from "kysely";
import { ApiError } from "../model/error";
import { DRIFT_ENDINGS, type DriftEnding } from "../model/drift";
import type { Drift, DriftQuery, Page } from "../model/records";
import { groupBy } from "../manifest/group-by";
import { isDrift, type Plan } from "../plan/types";
import { withoutValues } from "../report/without-values";
import { listOf, shorten } from "../text/wording";
import { auditRow } from "./audit";
import { chunksOf } from "./db/bulk";
import type { Tables } from "./db/tables";
import { keyAfter, pageOf, readPage, refFrom } from "./lists";
import type { Reader, Transaction } from "./store";

export type DriftRow = Tables["drifts"];

/** A row that has just ended. */
export type Ended = DriftRow & { ending: DriftEnding };

const ROWS_AN_INSERT = 100;
const LONGEST_PATH = 160;

/** Each key that is given narrows them. */
export function openDrifts(
  { db }: Reader,
  { objectIds, source }: { objectIds?: readonly string[]; source?: string },
): Promise<DriftRow[]> {
  const open = db.selectFrom("drifts").selectAll().where("ended_at", "is", null);
  const some = objectIds ? open.where("object_id", "in", objectIds) : open;
  return some.where((row) => row.and({ source })).execute();
}

/** Adds rows, and brings those that exist up to date. */
export async function saveDrifts({ db }: Transaction, rows: readonly DriftRow[]): Promise<void> {
  const moving = [
    "manager",
    "impact",
    "gravity",
    "manifest_hash",
    "live_hash",
    "ended_at",
    "ending",
    "ended_by",
  ] as const;
  for (const chunk of chunksOf(rows, ROWS_AN_INSERT)) {
    await db
      .insertInto("drifts")
      .values(chunk)
      .onConflict((conflict) =>
        conflict
          .column("id")
          .doUpdateSet((row) => Object.fromEntries(moving.map((name) => [name, row.ref(`excluded.${name}`)]))),
      )
      .execute();
  }
}

/** Ends the drift of objects that are no longer tracked. */
export async function abandonDrifts(transaction: Transaction, which: Parameters<typeof openDrifts>[1]): Promise<void> {
  const end = { ended_at: new Date().toISOString(), ending: "untracked" } as const;
  const ended = (await openDrifts(transaction, which)).map((row) => ({ ...row, ...end }));
  await saveDrifts(transaction, ended);
  await appendDriftHistory(transaction, { written: [], ended });
}

/**
 * One entry for what each writer did to each object. The writer is named in the summary, and not as the actor, since
 * anyone may choose a field manager's name. An approved write has its own entry already.
 */
export async function appendDriftHistory(
  { db, changed }: Transaction,
  { written, ended }: { written: readonly DriftRow[]; ended: readonly Ended[] },
): Promise<void> {
  const entries = [
    ...entriesOf(
      "drift-ended",
      ended.filter(({ ending }) => ending !== "applied"),
      ({ ending, ended_by: by }) => DRIFT_ENDINGS[ending] + (by === null ? "" : ` by ${by}`),
    ),
    ...entriesOf("drifted", written, ({ path, manager, began_unseen }) => {
      const deed =
        path === "" ? "deleted" : manager === null ? "changed by an unknown writer" : `changed by ${manager}`;
      return began_unseen ? `${deed}, at a time that is not known` : deed;
    }),
  ];
  for (const chunk of chunksOf(entries, ROWS_AN_INSERT)) await db.insertInto("history").values(chunk).execute();
  if (entries.length > 0) changed.add("history");
}

function entriesOf<Row extends DriftRow>(
  type: "drifted" | "drift-ended",
  rows: readonly Row[],
  describe: (row: Row) => string,
): Tables["history"][] {
  return [...groupBy(rows, (row) => row.object_id + describe(row)).values()].flatMap((alike) => {
    const [first] = alike;
    const { id, object_id, source, kind, namespace, name } = first;
    const paths = new Set(alike.map(({ path }) => shorten(withoutValues(path), LONGEST_PATH) || "The object"));
    const isWhole = alike.every(({ path }) => path === "");
    const summary = `${listOf([...paths])} ${isWhole ? "was " : ""}${describe(first)}`;
    const subject = { source, object_id, summary, revision_id: null, reconciliation_id: null };
    return { drift_id: id, ...auditRow({ type }, subject, `${kind} ${namespace && `${namespace}/`}${name}`) };
  });
}

/** Says of each drifted field when it was first seen to differ. `madeAt` is for a plan that is no longer current. */
export async function withDriftTimes({ db }: Reader, objectId: string, plan: Plan, madeAt?: string): Promise<Plan> {
  if (!plan.fields.some(({ triggers }) => triggers)) return plan;
  const all = db
    .selectFrom("drifts")
    .select(["path", "first_seen_at", "began_unseen"])
    .where("object_id", "=", objectId);
  const some = madeAt
    ? all
        .where("first_seen_at", "<=", madeAt)
        .where((row) => row.or([row("ended_at", "is", null), row("ended_at", ">=", madeAt)]))
    : all.where("ended_at", "is", null);
  const byPath = new Map((await some.orderBy("id", "desc").execute()).map((row) => [row.path, row]));
  const fields = plan.fields.map((field) => {
    const row = field.triggers && (byPath.get(field.path) ?? (isDrift(field) && byPath.get("")));
    return row ? { ...field, drift: { firstSeenAt: row.first_seen_at, beganUnseen: row.began_unseen === 1 } } : field;
  });
  return { ...plan, fields };
}

export function listDrifts({ db }: Reader, query: DriftQuery): Promise<Page<Drift>> {
  const { source, cluster, namespace, group, kind, name, object, manager, from, until, state, order } = query;
  let select = db
    .selectFrom("drifts")
    .selectAll()
    .where((row) => row.and({ source, cluster, namespace, api_group: group, kind, name, object_id: object }));
  if (manager !== undefined)
    select = manager ? select.where("manager", "=", manager) : select.where("manager", "is", null);
  if (state) select = select.where("ended_at", state === "open" ? "is" : "is not", null);
  if (from)
    select = select.where((row) => row.or([row("ended_at", "is", null), row("ended_at", ">=", asStored(from))]));
  if (until) select = select.where("first_seen_at", "<", asStored(until));
  if (order === "riskiest") return readRiskiest(select, query);
  return readPage(select, query, ["id", order === "newest" ? "desc" : "asc"], driftOf);
}

/** Times are compared as text, so each needs its milliseconds. */
function asStored(time: string): string {
  return new Date(time).toISOString();
}

/** Among equals, the newest first. */
async function readRiskiest(
  select: SelectQueryBuilder<Tables, "drifts", DriftRow>,
  query: DriftQuery,
): Promise<Page<Drift>> {
  const key = keyAfter(query);
  const [, gravity, id] = /^(\d{1,4}) (\w+)$/.exec(key) ?? [];
  if (key && !id) throw new ApiError("invalid-request", "The cursor is not one of this order.");
  const rest = id ? select.where(sql<SqlBool>`(gravity, id) < (${Number(gravity)}, ${id})`) : select;
  const rows = await rest
    .orderBy("gravity", "desc")
    .orderBy("id", "desc")
    .limit(query.limit + 1)
    .execute();
  return pageOf(rows, query, (row) => `${row.gravity} ${row.id}`, driftOf);
}

export function driftOf(row: DriftRow): Drift {
  const { id, source, cluster, path, manager, impact, ending } = row;
  return {
    ...{ id, objectId: row.object_id, source, cluster, ...refFrom(row), path, manager, impact },
    ...{ firstSeenAt: row.first_seen_at, beganUnseen: row.began_unseen === 1 },
    ...{ endedAt: row.ended_at, ending, endedBy: row.ended_by },
  };
}
