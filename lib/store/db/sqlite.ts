import { closeSync, openSync } from "node:fs";
import {
  CompiledQuery,
  SelectQueryNode,
  SqliteAdapter,
  SqliteDialect,
  SqliteDriver,
  type DatabaseConnection,
  type Dialect,
  type Driver,
  type QueryResult,
  type SqliteDatabase,
} from "kysely";
import Database from "libsql";
import { databaseIn, lockFolder, refuseNewerFile } from "./data-folder";
import { connectionTo, offThread, type OffThread } from "./sqlite-connection";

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
    database.exec("pragma busy_timeout = 5000; pragma cache_size = -48000");
    // Each commit of a large push rewrites the same index pages, which are then copied from the journal only once.
    database.exec("pragma wal_autocheckpoint = 15000; pragma journal_size_limit = 64000000");
    const reading = new Database(file);
    reading.exec("pragma query_only = on; pragma busy_timeout = 5000; pragma cache_size = -8000");
    return new FileDialect({
      writing: connectionTo(database, () => {
        foldJournalIn(database);
        database.close();
        unlock();
      }),
      reading: connectionTo(reading),
      offThread: offThread(database),
    });
  } catch (error) {
    unlock();
    throw error;
  }
}

/** SQLite does this as its last connection closes, but libsql keeps one open for as long as a prepared statement lives. */
function foldJournalIn(database: Database.Database): void {
  try {
    database.exec("pragma wal_checkpoint(truncate)");
  } catch {
    // On a full disk the journal stays, as after a crash, and the next start reads it.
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

/** A database that touches no disk. It may hold copies of rows without those that they refer to. */
export function openMemorySqlite(): Dialect {
  const database = new Database(":memory:");
  database.exec("pragma temp_store = memory; pragma foreign_keys = off");
  return new TransactionalDialect({ database: connectionTo(database) });
}

interface Connections {
  writing: SqliteDatabase;
  reading: SqliteDatabase;
  /** For `writing`. */
  offThread: OffThread;
}

/** A statement this large takes milliseconds, and so is worth the wait for another thread. */
const MANY_PARAMETERS = 400;

/** Stands for a connection until a query, or a transaction, shows which of the two it needs. */
class Session implements DatabaseConnection {
  /** The writing connection, during a transaction. */
  held: DatabaseConnection | undefined;

  constructor(
    private readonly driverFor: (query: CompiledQuery) => SqliteDriver,
    private readonly offThread: OffThread,
  ) {}

  executeQuery<Row>(query: CompiledQuery): Promise<QueryResult<Row>> {
    if (!this.held) return this.#alone(query);
    if (query.parameters.length < MANY_PARAMETERS || SelectQueryNode.is(query.query))
      return this.held.executeQuery(query);
    return this.offThread.write(query.sql, query.parameters) as Promise<QueryResult<Row>>;
  }

  streamQuery(): never {
    throw new Error("Rows are read a page at a time, and never streamed.");
  }

  async #alone<Row>(query: CompiledQuery): Promise<QueryResult<Row>> {
    const driver = this.driverFor(query);
    const connection = await driver.acquireConnection();
    try {
      return await connection.executeQuery(query);
    } finally {
      await driver.releaseConnection();
    }
  }
}

/**
 * Selects outside a transaction have a connection of their own. As on PostgreSQL, they see the last commit at once.
 * Large writes, and commits, which wait for the disk, run on another thread while this one serves pages and plans.
 */
class ReadBesideWriteDriver implements Driver {
  readonly #writing: SqliteDriver;
  readonly #reading: SqliteDriver;
  readonly #offThread: OffThread;

  constructor({ writing, reading, offThread }: Connections) {
    this.#offThread = offThread;
    this.#writing = new SqliteDriver({ database: writing });
    this.#reading = new SqliteDriver({ database: reading });
  }

  async init(): Promise<void> {
    await Promise.all([this.#writing.init(), this.#reading.init()]);
  }

  acquireConnection(): Promise<Session> {
    return Promise.resolve(
      new Session(({ query }) => (SelectQueryNode.is(query) ? this.#reading : this.#writing), this.#offThread),
    );
  }

  async beginTransaction(session: Session): Promise<void> {
    session.held = await this.#writing.acquireConnection();
    // libsql leaves a write that met another program's lock unfinished, and no later one could commit. This meets it first.
    await session.executeQuery(CompiledQuery.raw("begin immediate"));
  }

  commitTransaction(): Promise<void> {
    return this.#offThread.commit();
  }

  rollbackTransaction(session: Session): Promise<void> {
    return this.#writing.rollbackTransaction(session);
  }

  async releaseConnection(session: Session): Promise<void> {
    if (session.held) await this.#writing.releaseConnection();
  }

  async destroy(): Promise<void> {
    await this.#reading.destroy();
    // A commit may still be on its way to the disk.
    await this.#writing.acquireConnection();
    await this.#writing.destroy();
    await this.#writing.releaseConnection();
  }
}
