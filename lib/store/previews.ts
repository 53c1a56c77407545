import { randomBytes } from "node:crypto";
import { Kysely } from "kysely";
import { parseJson, printJson } from "../manifest/json-text";
import { ApiError } from "../model/error";
import type { SourcePreview, Trial } from "../model/records";
import { chunksOf } from "./db/bulk";
import { migrate } from "./db/migrations";
import { openMemorySqlite } from "./db/sqlite";
import type { Tables } from "./db/tables";
import { nextId } from "./ids";
import { linkedPreviews } from "./pull-requests";
import { Store, type Reader, type Transaction } from "./store";
import { Vault } from "./vault";

const LIFETIME_MS = 7 * 24 * 60 * 60 * 1000;
const MOST_PER_SOURCE = 100;
const ROOM_PER_SOURCE = 64 * 1024 * 1024;

/** The source's oldest previews make room for it. Those to which a comment links go last, and only for their size. */
export async function savePreview(
  transaction: Transaction,
  trial: Trial & Pick<SourcePreview, "namespaces">,
  createdBy: string,
): Promise<SourcePreview> {
  const { db } = transaction;
  const createdAt = new Date().toISOString();
  const expiresAt = new Date(Date.now() + LIFETIME_MS).toISOString();
  const preview = { ...trial, id: nextId(), createdBy, createdAt, expiresAt };
  const body = printJson(preview);
  const size = Buffer.byteLength(body);
  if (size > ROOM_PER_SOURCE)
    throw new ApiError("too-large", "The preview would take more than 64 MiB. Use `driftgate diff`.");

  await db.deleteFrom("previews").where("expires_at", "<=", createdAt).execute();
  const held = await db
    .selectFrom("previews")
    .select(["id", "size"])
    .where("source", "=", trial.source)
    .orderBy("id", "desc")
    .execute();
  let room = ROOM_PER_SOURCE - size;
  const linked = await linkedPreviews(transaction, trial.source);
  const isOver = (row: { size: number }): boolean => (room -= row.size) < 0;
  const evicted = [
    ...held.filter(({ id }) => linked.has(id)).filter(isOver),
    ...held.filter(({ id }) => !linked.has(id)).filter((row, index) => isOver(row) || index + 1 >= MOST_PER_SOURCE),
  ].map(({ id }) => id);
  if (evicted.length > 0) await db.deleteFrom("previews").where("id", "in", evicted).execute();
  await db
    .insertInto("previews")
    .values({ id: preview.id, source: trial.source, expires_at: expiresAt, size, body })
    .execute();
  return preview;
}

export async function hasPreview({ db }: Reader, id: string): Promise<boolean> {
  return (await db.selectFrom("previews").select("id").where("id", "=", id).executeTakeFirst()) !== undefined;
}

/** One that `isVisible` turns down is missing. */
export async function getPreview(
  { db }: Reader,
  id: string,
  isVisible: (preview: SourcePreview) => boolean | Promise<boolean>,
): Promise<SourcePreview> {
  const row = await db
    .selectFrom("previews")
    .select("body")
    .where("id", "=", id)
    .where("expires_at", ">", new Date().toISOString())
    .executeTakeFirst();
  const preview = row && (parseJson(row.body) as unknown as SourcePreview);
  if (preview && (await isVisible(preview))) return preview;
  throw new ApiError("not-found", "There is no such preview. It may have expired.");
}

/** A store that is gone once it is closed. */
export async function openScratchStore(vault: Vault = new Vault(randomBytes(32).toString("hex"))): Promise<Store> {
  const db = new Kysely<Tables>({ dialect: openMemorySqlite() });
  await migrate(db);
  return new Store(db, vault);
}

/** The two must share a vault. */
export async function copyObjects(from: Reader, to: Reader, ids: readonly string[]): Promise<void> {
  for (const chunk of chunksOf(ids)) {
    const rows = await from.db.selectFrom("objects").selectAll().where("id", "in", chunk).execute();
    const unplanned = rows.map((row) => ({ ...row, result_hash: null }));
    if (rows.length > 0) await to.db.insertInto("objects").values(unplanned).execute();
  }
}

export async function countPlanned({ db }: Reader): Promise<number> {
  const planned = db.selectFrom("objects").select(db.fn.countAll().as("count")).where("result_hash", "is not", null);
  return Number((await planned.executeTakeFirstOrThrow()).count);
}

/** In the order of the list of objects. */
export async function idsOutOfSync({ db }: Reader): Promise<string[]> {
  const rows = await db
    .selectFrom("objects")
    .select("id")
    .where("verdict", "!=", "in-sync")
    .orderBy("sort_key")
    .execute();
  return rows.map(({ id }) => id);
}
