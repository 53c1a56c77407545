import { closeSync, openSync } from "node:fs";
import {
  SelectQueryNode,
  SqliteAdapter,
  SqliteDialect,
  SqliteDriver,
  type DatabaseConnection,
  type Dialect,
  type Driver,
} from "kysely";
import Database from "libsql";
import AsyncDatabase from "libsql/promise";
import { Semaphore } from "../../async/locks";
import { databaseIn, lockFolder, refuseNewerFile } from "./data-folder";
import { connectionTo, execute, queriesOn } from "./sqlite-connection";

const PRAGMAS = [
  ...["synchronous = full", "foreign_keys = on", "busy_timeout = 5000", "cache_size = -48000"],
  // Each commit of a large push rewrites the same index pages, which are then copied from the journal only once.
  ...["wal_autocheckpoint = 15000", "journal_size_limit = 64000000"],
];

/** Opens the data folder's database, for this process alone until the dialect's driver is destroyed. */
export function openSqlite(dataDir: string): Dialect {
  // Two engines on one database would take each other's writes for crashes.
  const unlock = lockFolder(dataDir);
  try {
    const file = databaseIn(dataDir);
    // SQLite gives its journal files the mode of this one.
    closeSync(openSync(file, "a", 0o600));
    refuseNewerFile(file);
    const reading = new Database(file);
    reading.exec("pragma busy_timeout = 5000; pragma journal_mode = wal");
    reading.exec("pragma query_only = on; pragma cache_size = -8000");
    const config = { database: connectionTo(reading) };
    const driver = new ReadBesideWriteDriver(new SqliteDriver(config), new AsyncDatabase(file, {}), unlock);
    return Object.assign(new TransactionalDialect(config), { createDriver: () => driver });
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

/** A database that touches no disk. It may hold copies of rows without those that they refer to. */
export function openMemorySqlite(): Dialect {
  const database = new Database(":memory:");
  database.exec("pragma temp_store = memory; pragma foreign_keys = off");
  return new TransactionalDialect({ database: connectionTo(database) });
}

/**
 * Selects outside a transaction have a connection of their own. As on PostgreSQL, they see the last commit at once.
 * All else takes turns on one that waits for the disk on another thread, while this one serves pages and plans.
 */
class ReadBesideWriteDriver implements Driver {
  readonly #turn = new Semaphore(1);
  #inTransaction: DatabaseConnection | undefined;
  readonly #write: DatabaseConnection["executeQuery"];

  constructor(
    private readonly reading: SqliteDriver,
    private readonly writing: AsyncDatabase,
    private readonly unlock: () => void,
  ) {
    this.#write = queriesOn(writing);
  }

  async init(): Promise<void> {
    await this.reading.init();
    await execute(this.writing, PRAGMAS.map((pragma) => `pragma ${pragma};`).join(""));
  }

  acquireConnection(): Promise<DatabaseConnection> {
    const connection: DatabaseConnection = {
      executeQuery: async (query) => {
        if (this.#inTransaction === connection) return this.#write(query);
        if (SelectQueryNode.is(query.query)) {
          const reader = await this.reading.acquireConnection();
          return reader.executeQuery<never>(query).finally(() => void this.reading.releaseConnection());
        }
        await this.#turn.acquire();
        return this.#write<never>(query).finally(() => this.#turn.release());
      },
      streamQuery() {
        throw new Error("Rows are read a page at a time, and never streamed.");
      },
    };
    return Promise.resolve(connection);
  }

  async beginTransaction(connection: DatabaseConnection): Promise<void> {
    await this.#turn.acquire();
    this.#inTransaction = connection;
    // libsql leaves a write that met another program's lock unfinished, and no later one could commit. This meets it first.
    await execute(this.writing, "begin immediate");
  }

  commitTransaction(): Promise<void> {
    return execute(this.writing, "commit");
  }

  async rollbackTransaction(): Promise<void> {
    // A full disk makes SQLite roll back by itself, and a second rollback would hide that error behind its own.
    if ((this.writing as { inTransaction?: boolean }).inTransaction) await execute(this.writing, "rollback");
  }

  releaseConnection(connection: DatabaseConnection): Promise<void> {
    if (this.#inTransaction === connection) {
      this.#inTransaction = undefined;
      this.#turn.release();
    }
    return Promise.resolve();
  }

  async destroy(): Promise<void> {
    await this.reading.destroy();
    // A commit may still be on its way to the disk.
    await this.#turn.acquire();
    // SQLite does this as its last connection closes, but libsql keeps one open for as long as a prepared statement lives.
    // On a full disk the journal stays, as after a crash, and the next start reads it.
    await execute(this.writing, "pragma wal_checkpoint(truncate)").catch(() => undefined);
    this.writing.close();
    this.unlock();
    this.#turn.release();
  }
}
