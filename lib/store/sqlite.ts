import { closeSync, openSync } from "node:fs";
import { SqliteAdapter, SqliteDialect, type Dialect, type Driver, type SqliteDatabase } from "kysely";
import Database from "libsql";
import AsyncDatabase from "libsql/promise";
import { sqliteFault } from "./fault";
import { lockFolder } from "./folder-lock";
import { ReadBesideWriteDriver, type Connections } from "./sqlite-driver";
import { databaseIn, refuseNewerFile } from "./sqlite-file";

type Statement = ReturnType<SqliteDatabase["prepare"]>;

const MOST_PREPARED = 100;

/** Opens the data folder's database, for this process alone until the dialect's driver is destroyed. */
export function openSqlite(dataDir: string): Dialect {
  // Two engines on one database would take each other's writes for crashes.
  const unlock = lockFolder(dataDir);
  try {
    const file = databaseIn(dataDir);
    // SQLite gives its journal files the mode of this one.
    closeSync(openSync(file, "a", 0o600));
    refuseNewerFile(file);
    const database = new Database(file);
    database.exec("pragma journal_mode = wal; pragma synchronous = full; pragma foreign_keys = on");
    database.exec("pragma busy_timeout = 5000; pragma cache_size = -16000");
    // Each commit of a large push rewrites the same index pages, which are then copied from the journal only once.
    database.exec("pragma wal_autocheckpoint = 10000; pragma journal_size_limit = 64000000");
    const reading = new Database(file);
    reading.exec("pragma query_only = on; pragma busy_timeout = 5000; pragma cache_size = -8000");
    return new FileDialect({
      writing: connectionTo(database, unlock),
      reading: connectionTo(reading),
      commit: () => commitOffThread(database),
    });
  } catch (error) {
    unlock();
    throw error;
  }
}

/** SQLite can roll a schema change back, though Kysely assumes not. Saying so keeps a crash from leaving half a migration. */
class TransactionalAdapter extends SqliteAdapter {
  override get supportsTransactionalDdl(): boolean {
    return true;
  }
}

class TransactionalDialect extends SqliteDialect {
  override createAdapter(): SqliteAdapter {
    return new TransactionalAdapter();
  }
}

class FileDialect extends TransactionalDialect {
  constructor(private readonly connections: Connections) {
    super({ database: connections.writing });
  }

  override createDriver(): Driver {
    return new ReadBesideWriteDriver(this.connections);
  }
}

/**
 * A commit waits for the disk, and may copy the journal into the database, which would stall every page meanwhile.
 * libsql's two classes wrap the same native connection, so one can lend the other its asynchronous `exec`.
 */
async function commitOffThread(database: Database.Database): Promise<void> {
  try {
    await AsyncDatabase.prototype.exec.call(database, "commit");
  } catch (error) {
    throw sqliteFault(error) ?? error;
  }
}

function connectionTo(database: Database.Database, afterClose?: () => void): SqliteDatabase {
  return {
    prepare: preparer(database),
    close() {
      database.close();
      afterClose?.();
    },
  };
}

/** Preparing costs about as much as running, and a push runs the same few statements for every object. */
function preparer(database: Database.Database): SqliteDatabase["prepare"] {
  const prepared = new Map<string, Statement>();
  return (asked) => {
    if (prepared.size >= MOST_PREPARED) prepared.clear();
    // A full disk makes SQLite roll back by itself, and a second rollback would hide that error behind its own.
    const sql = asked === "rollback" && !database.inTransaction ? "select 1" : asked;
    const statement = prepared.get(sql) ?? guarded(explained(() => database.prepare(sql)));
    prepared.set(sql, statement);
    return statement;
  };
}

function guarded(statement: Database.Statement): Statement {
  return {
    reader: statement.reader,
    all: (parameters) => explained(() => statement.all(parameters.map(storable))),
    run: (parameters) => explained(() => statement.run(parameters.map(storable))),
    iterate: (parameters) => statement.iterate(parameters.map(storable)),
  };
}

function explained<Result>(work: () => Result): Result {
  try {
    return work();
  } catch (error) {
    throw sqliteFault(error) ?? error;
  }
}

/** libsql cuts text off at a NUL, and aborts the whole process on a parameter of a type that it does not expect. */
function storable(value: unknown): string | number | null {
  if (typeof value === "string") return value.includes("\0") ? value.replaceAll("\0", "\uFFFD") : value;
  if (typeof value === "number" || value === null) return value;
  throw new TypeError("A query parameter must be a string, a number or null");
}

/** A database that touches no disk. It may hold copies of rows without those that they refer to. */
export function openMemorySqlite(): Dialect {
  const database = new Database(":memory:");
  database.exec("pragma temp_store = memory; pragma foreign_keys = off");
  return new TransactionalDialect({ database: connectionTo(database) });
}
