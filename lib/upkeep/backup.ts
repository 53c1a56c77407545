import { randomUUID } from "node:crypto";
import {
  closeSync,
  createReadStream,
  createWriteStream,
  existsSync,
  fsyncSync,
  mkdirSync,
  openSync,
  readFileSync,
  renameSync,
  rmSync,
} from "node:fs";
import { dirname, join } from "node:path";
import type { Writable } from "node:stream";
import { pipeline } from "node:stream/promises";
import {
  columnOf,
  databaseIn,
  fingerprintOf,
  lockFolder,
  migrationsIn,
  readingOnly,
  snapshot,
} from "../store/db/data-folder";
import { refuseNewer } from "../store/db/migrations";
import { openPostgresStore } from "../store/db/postgres/open";
import { openStore } from "../store/store";
import { afterRestore } from "./after-restore";
import { createLog } from "./log";

/** Copies the database, in use or not, without its key. `file` appears whole or not at all. */
export async function backUp(dataDir: string, file: string): Promise<void> {
  if (existsSync(file)) throw new Error(`${file} exists already. Choose another name.`);
  if (!existsSync(dirname(file))) throw new Error(`The folder ${dirname(file)} does not exist.`);
  await withSnapshot(dataDir, dirname(file), (copy) => putInPlace(copy, file));
}

/** The copy is staged in the data folder, since a container may have nowhere else to write. */
export function backUpToStream(dataDir: string, stream: Writable): Promise<void> {
  return withSnapshot(dataDir, dataDir, (copy) => pipeline(createReadStream(copy), stream));
}

async function withSnapshot(dataDir: string, folder: string, deliver: (copy: string) => unknown): Promise<void> {
  requireDatabase(dataDir);
  const copy = join(folder, `.driftgate-backup-${randomUUID()}`);
  try {
    snapshot(databaseIn(dataDir), copy);
    await deliver(copy);
  } finally {
    rmSync(copy, { force: true });
  }
}

function requireDatabase(dataDir: string): void {
  if (!existsSync(databaseIn(dataDir)))
    throw new Error(`${dataDir} holds no Driftgate database. Name the server's folder with --data-dir or --config.`);
}

/** Renames, in a way that outlasts a power cut. */
function putInPlace(from: string, to: string): void {
  renameSync(from, to);
  const folder = openSync(dirname(to), "r");
  try {
    fsyncSync(folder);
  } finally {
    closeSync(folder);
  }
}

interface Destination {
  dataDir: string;
  secretKey?: string;
}

/**
 * Makes a backup (or stdin, for `-`) the database of a folder that has none, and says how many approvals that voided.
 * All is done on a copy, which one rename puts in place.
 */
export async function restore(file: string, destination: Destination): Promise<number> {
  const { dataDir } = destination;
  if (file !== "-" && !existsSync(file)) throw new Error(`${file} does not exist.`);
  const unlock = lockFolder(dataDir);
  const stage = join(dataDir, "restoring");
  try {
    const database = databaseIn(dataDir);
    // SQLite would replay a leftover journal into the restored file.
    const taken = [database, `${database}-wal`, `${database}-journal`].find((each) => existsSync(each));
    if (taken) throw new Error(`${taken} exists, and a restore replaces nothing. Restore into a new folder.`);

    rmSync(stage, { recursive: true, force: true });
    mkdirSync(stage);
    const bytes = file === "-" ? process.stdin : createReadStream(file);
    await pipeline(bytes, createWriteStream(databaseIn(stage), { mode: 0o600 }));
    const fingerprint = examine(databaseIn(stage), file === "-" ? "The input" : file);

    const voided = await finishRestore({ dataDir: stage, secretKey: keyFor(fingerprint, destination) });
    snapshot(databaseIn(stage), join(stage, "whole"));
    putInPlace(join(stage, "whole"), database);
    return voided;
  } finally {
    rmSync(stage, { recursive: true, force: true });
    unlock();
  }
}

/** For data that is already in place. Says how many approvals it voided. */
export async function finishRestore({ databaseUrl, ...rest }: Destination & { databaseUrl?: string }): Promise<number> {
  if (databaseUrl === undefined) requireDatabase(rest.dataDir);
  const store = await (databaseUrl === undefined
    ? openStore(rest)
    : openPostgresStore({ ...rest, databaseUrl, log: createLog("warn") }));
  return store.transaction(afterRestore).finally(() => store.close());
}

/** Gives the fingerprint of the backup's key. */
function examine(copy: string, name: string): string {
  const noBackup = `${name} is not a Driftgate backup. If it is compressed, unpack it first.`;
  const damaged = `${name} is damaged or cut short.`;
  try {
    return readingOnly(copy, (database) => {
      const migrations = migrationsIn(database);
      refuseNewer(migrations);
      if (migrations.length === 0) throw new Error(noBackup);
      if (columnOf(database, "pragma integrity_check(1)")[0] !== "ok") throw new Error(damaged);
      const [fingerprint] = columnOf(database, "select fingerprint from key_checks");
      if (fingerprint === undefined) throw new Error(noBackup);
      return fingerprint;
    });
  } catch (cause) {
    const { code } = cause as { code?: string };
    if (code === "SQLITE_NOTADB") throw new Error(noBackup, { cause });
    if (code?.startsWith("SQLITE_CORRUPT")) throw new Error(damaged, { cause });
    throw cause;
  }
}

function keyFor(fingerprint: string, { dataDir, secretKey }: Destination): string {
  const file = join(dataDir, "secret.key");
  if (secretKey === undefined && !existsSync(file))
    throw new Error(`A backup does not hold its key. Set DRIFTGATE_SECRET_KEY to it, or copy it to ${file}.`);
  const key = (secretKey ?? readFileSync(file, "utf8")).trim();
  if (fingerprintOf(key) === fingerprint) return key;
  const origin = secretKey === undefined ? file : "DRIFTGATE_SECRET_KEY";
  throw new Error(`${origin} is not this backup's key. Use the key of the server that it was taken from.`);
}
