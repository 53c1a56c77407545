import { randomUUID } from "node:crypto";
import { closeSync, createReadStream, existsSync, fsyncSync, openSync, renameSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Writable } from "node:stream";
import { pipeline } from "node:stream/promises";
import { databaseIn, snapshot } from "../store/sqlite-file";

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

export function requireDatabase(dataDir: string): void {
  if (!existsSync(databaseIn(dataDir)))
    throw new Error(`${dataDir} holds no Driftgate database. Name the server's folder with --data-dir or --config.`);
}

/** Renames, in a way that outlasts a power cut. */
export function putInPlace(from: string, to: string): void {
  renameSync(from, to);
  const folder = openSync(dirname(to), "r");
  try {
    fsyncSync(folder);
  } finally {
    closeSync(folder);
  }
}
