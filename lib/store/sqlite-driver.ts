import { SelectQueryNode, SqliteDriver } from "kysely";
import type { CompiledQuery, DatabaseConnection, Driver, QueryResult, SqliteDatabase } from "kysely";

export interface Connections {
  writing: SqliteDatabase;
  reading: SqliteDatabase;
  /** Commits the transaction of `writing`. */
  commit: () => Promise<void>;
}

/** Stands for a connection until a query, or a transaction, shows which of the two it needs. */
class Session implements DatabaseConnection {
  /** The writing connection, during a transaction. */
  held: DatabaseConnection | undefined;

  constructor(private readonly driverFor: (query: CompiledQuery) => SqliteDriver) {}

  executeQuery<Row>(query: CompiledQuery): Promise<QueryResult<Row>> {
    return this.held ? this.held.executeQuery(query) : this.#alone(query);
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

/** Selects outside a transaction have a connection of their own. As on PostgreSQL, they see the last commit at once. */
export class ReadBesideWriteDriver implements Driver {
  readonly #writing: SqliteDriver;
  readonly #reading: SqliteDriver;
  readonly #commit: () => Promise<void>;

  constructor({ writing, reading, commit }: Connections) {
    this.#commit = commit;
    this.#writing = new SqliteDriver({ database: writing });
    this.#reading = new SqliteDriver({ database: reading });
  }

  async init(): Promise<void> {
    await Promise.all([this.#writing.init(), this.#reading.init()]);
  }

  acquireConnection(): Promise<Session> {
    return Promise.resolve(new Session(({ query }) => (SelectQueryNode.is(query) ? this.#reading : this.#writing)));
  }

  async beginTransaction(session: Session): Promise<void> {
    session.held = await this.#writing.acquireConnection();
    await this.#writing.beginTransaction(session);
  }

  commitTransaction(): Promise<void> {
    return this.#commit();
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
