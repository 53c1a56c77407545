import { parseJson } from "../manifest/json-text";
import { ApiError } from "../model/error";
import type { ObjectQuery, ObjectRow, Page, TrackedObject } from "../model/records";
import type { Plan } from "../plan/types";
import type { Tables } from "./db/tables";
import { matchingObjects, readPage, refFrom } from "./lists";
import { objectAsSeen } from "./as-seen";
import type { Reader } from "./store";

const OWN = [
  "id",
  "source",
  "revision_id",
  "cluster",
  "api_version",
  "kind",
  "namespace",
  "name",
  "verdict",
  "summary",
  "note",
  "file",
  "derived_from",
  "requester",
  "hook",
] as const;
const COLUMNS = [...OWN.map((column) => `objects.${column}` as const), "reconciliations.id as open_id"] as const;

type ObjectColumns = Pick<Tables["objects"], (typeof OWN)[number]> & { open_id: string | null };

export function objectRowOf(reader: Pick<Reader, "grants">, row: ObjectColumns): ObjectRow {
  const { id, source, cluster, verdict, summary, note, file, requester } = row;
  return objectAsSeen(reader, {
    id,
    source,
    revisionId: row.revision_id || null,
    cluster,
    ...refFrom(row),
    verdict,
    reconciliationId: row.open_id,
    summary,
    note,
    file,
    derivedFrom: row.derived_from === null ? null : (JSON.parse(row.derived_from) as ObjectRow["derivedFrom"]),
    requester,
    hook: row.hook,
  });
}

/** In order of namespace, kind and name. */
export async function listObjects({ db, grants }: Reader, query: ObjectQuery): Promise<Page<ObjectRow>> {
  const select = db
    .selectFrom("objects")
    .leftJoin("reconciliations", "open_for", "objects.id")
    .select([...COLUMNS, "sort_key"])
    .where(matchingObjects(query));
  return readPage(select, query, ["sort_key", "asc"], (row) => objectRowOf({ grants }, row));
}

export async function getObject({ db, grants }: Reader, id: string): Promise<Omit<TrackedObject, "health">> {
  const row = await db
    .selectFrom("objects")
    .leftJoin("reconciliations", "open_for", "objects.id")
    .select([...COLUMNS, "objects.plan", "planned_at"])
    .where("objects.id", "=", id)
    .executeTakeFirst();
  if (!row) throw new ApiError("not-found", "There is no such object.");
  const plan = parseJson(row.plan) as unknown as Plan;
  return objectAsSeen({ grants }, { ...objectRowOf({}, row), plan, plannedAt: row.planned_at });
}
