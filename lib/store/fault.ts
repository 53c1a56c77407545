import { DatabaseFault } from "../api/error";

const UNTIL_THEN = "Until it can, it takes no decision and starts no write.";

const SQLITE_CAUSES: [RegExp, string][] = [
  [/^SQLITE_FULL/, "its disk is full"],
  [/^SQLITE_(IOERR|CANTOPEN)/, "its disk is full or failing"],
  [/^SQLITE_READONLY/, "its disk is read-only"],
  [/^SQLITE_BUSY/, "another program has locked its database"],
];

/** By SQLSTATE. */
const POSTGRES_CAUSES: [RegExp, string][] = [
  [/^53100/, "its database's disk is full"],
  [/^5[38]/, "its database is short of resources, or failing"],
  [/^25006/, "its database is read-only"],
];

function codeOf(error: unknown): string {
  return (error as { code?: string }).code ?? "";
}

function cannotRecord(causes: [RegExp, string][], error: unknown): DatabaseFault | undefined {
  const code = codeOf(error);
  const [, cause] = causes.find(([pattern]) => pattern.test(code)) ?? [];
  return cause
    ? new DatabaseFault(`Driftgate cannot record anything, because ${cause} (${code}). ${UNTIL_THEN}`)
    : undefined;
}

/** Undefined if the query itself is at fault. */
export function sqliteFault(error: unknown): DatabaseFault | undefined {
  return cannotRecord(SQLITE_CAUSES, error);
}

/** For an error that PostgreSQL answered with. Undefined if the query itself is at fault. */
export function postgresFault(error: unknown, sql: string): DatabaseFault | undefined {
  return /^(08|57P)/.test(codeOf(error)) ? unreachable(error, sql) : cannotRecord(POSTGRES_CAUSES, error);
}

/** Only the code is quoted, since the driver's errors name the host, and some hold the password. */
export function unreachable(error: unknown, sql?: string): DatabaseFault {
  const doubt = sql === "commit" ? " The last request may have been recorded even so." : "";
  return new DatabaseFault(
    `Driftgate cannot reach its database (${codeOf(error) || "no answer"}). ${UNTIL_THEN}${doubt}`,
  );
}
