import { randomBytes } from "node:crypto";
import { closeSync, existsSync, fsyncSync, mkdirSync, openSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import type { Kysely } from "kysely";
import Database from "libsql";
import { Vault } from "../vault";
import { refuseNewer } from "./migrations";
import type { Tables } from "./tables";

const SHORTEST_KEY = 32;

export function databaseIn(dataDir: string): string {
  return join(dataDir, "driftgate.db");
}

/** Changes no byte of the file or of its journal, and needs no lock on the folder. */
export function readingOnly<Result>(file: string, read: (database: Database.Database) => Result): Result {
  const database = new Database(`${pathToFileURL(file).href}?mode=ro`, { timeout: 5000 });
  try {
    return read(database);
  } finally {
    database.close();
  }
}

/** The first column of each row. */
export function columnOf(database: Database.Database, query: string): string[] {
  return database.prepare(query).pluck().all() as string[];
}

/** None, if it is not a Driftgate database yet. */
export function migrationsIn(database: Database.Database): string[] {
  const tables = columnOf(database, "select name from sqlite_schema");
  return tables.includes("kysely_migration") ? columnOf(database, "select name from kysely_migration") : [];
}

/** Comes before opening for writing, which by itself sets the journal mode and folds the journal in. */
export function refuseNewerFile(file: string): void {
  refuseNewer(readingOnly(file, migrationsIn));
}

/** Copies one committed state into a new, private file that needs no journal. A writer is not held up meanwhile. */
export function snapshot(from: string, to: string): void {
  const descriptor = openSync(to, "wx", 0o600);
  try {
    readingOnly(from, (database) => database.prepare("vacuum into ?").run([to]));
    fsyncSync(descriptor);
  } finally {
    closeSync(descriptor);
  }
}

/**
 * Makes `dir` and keeps it for the caller until the returned function is called. The lock is SQLite's, which is the
 * kernel's: unlike a file that holds a process id, it is never stale after `kill -9` or a reboot.
 */
export function lockFolder(dir: string): () => void {
  mkdirSync(dir, { recursive: true, mode: 0o700 });
  const lock = new Database(join(dir, "lock"), { timeout: 0 });
  try {
    lock.exec("PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE");
  } catch (cause) {
    lock.close();
    if ((cause as { code?: string }).code !== "SQLITE_BUSY") throw cause;
    throw new Error(
      `${dir} is in use by another Driftgate process. Stop that one, or choose another folder with --data-dir.`,
      {
        cause,
      },
    );
  }
  return () => void lock.close();
}

/** Takes the given key, else the data folder's, and makes sure that it is the one this database was written under. */
export async function openVault(db: Kysely<Tables>, dataDir: string, given: string | undefined): Promise<Vault> {
  const file = join(dataDir, "secret.key");
  const known = await db.selectFrom("key_checks").select("fingerprint").executeTakeFirst();
  const advice = "Restore the key that it was written under, or start afresh with an empty database.";

  if (given === undefined && !existsSync(file)) {
    if (known)
      throw new Error(
        `The database is encrypted, but ${file} is missing and DRIFTGATE_SECRET_KEY is not set. ${advice}`,
      );
    writeFileSync(file, `${randomBytes(32).toString("base64url")}\n`, { mode: 0o600, flag: "wx", flush: true });
  }

  const origin = given === undefined ? file : "DRIFTGATE_SECRET_KEY";
  const key = (given ?? readFileSync(file, "utf8")).trim();
  if (key.length < SHORTEST_KEY) {
    throw new Error(`${origin} must hold at least ${SHORTEST_KEY} characters, as from \`openssl rand -base64 32\`.`);
  }

  const fingerprint = fingerprintOf(key);
  if (!known) await db.insertInto("key_checks").values({ fingerprint }).execute();
  else if (known.fingerprint !== fingerprint) throw new Error(`${origin} is not this database's key. ${advice}`);
  return new Vault(key);
}

/** What a database keeps to recognise its key by. */
export function fingerprintOf(key: string): string {
  return new Vault(key).hash("key check");
}
