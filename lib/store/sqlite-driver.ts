import { CompiledQuery, SelectQueryNode, SqliteDriver } from "kysely";
import type { DatabaseConnection, Driver, QueryResult, SqliteDatabase } from "kysely";
import type { OffThread } from "./sqlite-connection";

export interface Connections {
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
export class ReadBesideWriteDriver implements Driver {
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
