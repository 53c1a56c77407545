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
import AsyncDatabase from "libsql/promise";
import { remembering } from "../../manifest/remembering";
import { databaseIn, lockFolder, refuseNewerFile } from "./data-folder";
import { sqliteFault } from "./health";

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

type Statement = ReturnType<SqliteDatabase["prepare"]>;

interface AsyncStatement {
  all(parameters: unknown[]): Promise<unknown[]>;
}

/** The same connection, on a thread of libsql's. Nothing else may use the connection until a call is over. */
interface OffThread {
  commit(): Promise<void>;
  write(sql: string, parameters: readonly unknown[]): Promise<{ rows: unknown[]; numAffectedRows: bigint }>;
}

/** Preparing costs about as much as running, and a push runs the same few statements for every object. */
const MOST_PREPARED = 100;

/** A connection as Kysely takes it. Its statements run on this thread. */
function connectionTo(database: Database.Database, close = (): void => void database.close()): SqliteDatabase {
  const prepare = remembering(MOST_PREPARED, (sql) => guarded(explained(() => database.prepare(sql))));
  return {
    // A full disk makes SQLite roll back by itself, and a second rollback would hide that error behind its own.
    prepare: (sql) => prepare(sql === "rollback" && !database.inTransaction ? "select 1" : sql),
    close,
  };
}

/** libsql's two classes wrap the same native connection, so the asynchronous one can lend the other its methods. */
function offThread(database: Database.Database): OffThread {
  const { prototype: lender } = AsyncDatabase;
  // A statement, and not its promise, so that a failure to prepare it is not remembered.
  const slotFor = remembering(MOST_PREPARED, (): { statement?: AsyncStatement } => ({}));
  const changes = database.prepare("select changes()").pluck();
  return {
    commit: () => (lender.exec.call(database, "commit") as Promise<void>).catch(explain),
    async write(sql, parameters) {
      const prepared = slotFor(sql);
      prepared.statement ??= await (lender.prepare.call(database, sql) as Promise<AsyncStatement>).catch(explain);
      const rows = await prepared.statement.all(parameters.map(storable)).catch(explain);
      return { rows, numAffectedRows: BigInt(changes.all()[0] as number) };
    },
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
    return explain(error);
  }
}

function explain(error: unknown): never {
  throw sqliteFault(error) ?? error;
}

/** libsql cuts text off at a NUL, and aborts the whole process on a parameter of a type that it does not expect. */
function storable(value: unknown): string | number | null {
  if (typeof value === "string") return value.includes("\0") ? value.replaceAll("\0", "\uFFFD") : value;
  if (typeof value === "number" || value === null) return value;
  throw new TypeError("A query parameter must be a string, a number or null");
}
