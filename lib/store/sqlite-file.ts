import { closeSync, fsyncSync, openSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import Database from "libsql";
import { refuseNewer } from "./migrations";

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
