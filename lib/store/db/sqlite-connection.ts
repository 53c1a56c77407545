import type { CompiledQuery, QueryResult, SqliteDatabase } from "kysely";
import type Database from "libsql";
import type AsyncDatabase from "libsql/promise";
import { remembering } from "../../manifest/remembering";
import { sqliteFault } from "./health";

type Statement = ReturnType<SqliteDatabase["prepare"]>;

/** libsql's own types leave it out. */
interface AsyncStatement extends Pick<Database.Statement, "reader" | "run"> {
  all(parameters: unknown[]): Promise<unknown[]>;
}

/** A statement this large takes milliseconds, and so is worth the wait for another thread. */
const MANY_PARAMETERS = 400;
/** Preparing costs about as much as running, and a push runs the same few statements for every object. */
const MOST_PREPARED = 100;

/** A connection as Kysely takes it. Its statements run on this thread. */
export function connectionTo(database: Database.Database): SqliteDatabase {
  const prepare = remembering(MOST_PREPARED, (sql) => guarded(explained(() => database.prepare(sql))));
  return {
    prepare,
    close: () => void database.close(),
  };
}

/** Runs queries, one at a time. Reads and large writes run on a thread of libsql's, while this one serves pages. */
export function queriesOn(database: AsyncDatabase): <Row>(query: CompiledQuery) => Promise<QueryResult<Row>> {
  // A statement, and not its promise, so that a failure to prepare it is not remembered.
  const slotFor = remembering(MOST_PREPARED, (): { statement?: AsyncStatement } => ({}));
  const prepared = async (sql: string): Promise<AsyncStatement> =>
    (slotFor(sql).statement ??= await (database.prepare(sql) as Promise<AsyncStatement>).catch(explain));
  return async <Row>({ sql, parameters }: CompiledQuery): Promise<QueryResult<Row>> => {
    const [statement, values] = [await prepared(sql), parameters.map(storable)];
    if (statement.reader) return { rows: (await statement.all(values).catch(explain)) as Row[] };
    if (values.length < MANY_PARAMETERS)
      return { rows: [], numAffectedRows: BigInt(explained(() => statement.run(values)).changes) };
    await statement.all(values).catch(explain);
    const [{ count }] = (await (await prepared("select changes() as count")).all([])) as [{ count: number }];
    return { rows: [], numAffectedRows: BigInt(count) };
  };
}

export function execute(database: AsyncDatabase, sql: string): Promise<void> {
  return (database.exec(sql) as Promise<void>).catch(explain);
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
