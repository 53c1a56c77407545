import type { SqliteDatabase } from "kysely";
import type Database from "libsql";
import AsyncDatabase from "libsql/promise";
import { remembering } from "../../manifest/remembering";
import { sqliteFault } from "./health";

type Statement = ReturnType<SqliteDatabase["prepare"]>;

interface AsyncStatement {
  all(parameters: unknown[]): Promise<unknown[]>;
}

/** The same connection, on a thread of libsql's. Nothing else may use the connection until a call is over. */
export interface OffThread {
  commit(): Promise<void>;
  write(sql: string, parameters: readonly unknown[]): Promise<{ rows: unknown[]; numAffectedRows: bigint }>;
}

/** Preparing costs about as much as running, and a push runs the same few statements for every object. */
const MOST_PREPARED = 100;

/** A connection as Kysely takes it. Its statements run on this thread. */
export function connectionTo(database: Database.Database, close = (): void => void database.close()): SqliteDatabase {
  const prepare = remembering(MOST_PREPARED, (sql) => guarded(explained(() => database.prepare(sql))));
  return {
    // A full disk makes SQLite roll back by itself, and a second rollback would hide that error behind its own.
    prepare: (sql) => prepare(sql === "rollback" && !database.inTransaction ? "select 1" : sql),
    close,
  };
}

/** libsql's two classes wrap the same native connection, so the asynchronous one can lend the other its methods. */
export function offThread(database: Database.Database): OffThread {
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
