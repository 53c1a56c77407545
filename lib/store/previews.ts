import type { SourcePreview, Trial } from "../api/contract";
import { ApiError } from "../api/error";
import { parseJson, printJson } from "../manifest/json-text";
import { nextId } from "./ids";
import type { Reader, Transaction } from "./store";

const LIFETIME_MS = 7 * 24 * 60 * 60 * 1000;
const MOST_PER_SOURCE = 100;
const ROOM_PER_SOURCE = 64 * 1024 * 1024;

/** The source's oldest previews make room for it. */
export async function savePreview(
  { db }: Transaction,
  trial: Trial & Pick<SourcePreview, "namespaces">,
  createdBy: string,
): Promise<SourcePreview> {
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
  const evicted = held
    .filter((row, index) => (room -= row.size) < 0 || index + 1 >= MOST_PER_SOURCE)
    .map(({ id }) => id);
  if (evicted.length > 0) await db.deleteFrom("previews").where("id", "in", evicted).execute();
  await db
    .insertInto("previews")
    .values({ id: preview.id, source: trial.source, expires_at: expiresAt, size, body })
    .execute();
  return preview;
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
