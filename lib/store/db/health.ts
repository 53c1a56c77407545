import { EventEmitter } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import type { Kysely } from "kysely";
import { DatabaseFault, isDatabaseFault } from "../../model/error";
import type { ChangeFeed } from "./change-feed";
import type { Tables } from "./tables";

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

interface Probed {
  readonly changes: ChangeFeed;
  transaction(job: (transaction: { db: Kysely<Tables> }) => Promise<unknown>): Promise<unknown>;
}

const PROBE_MS = 1000;
/** More than most transactions write, so that a few free bytes do not pass for a recovery. */
const PROBE_BYTES = 256 * 1024;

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

/** Whether the database takes writes. This cannot be stored, so each replica finds it out for itself. */
export class StoreHealth extends EventEmitter<{ change: [] }> {
  /** Why a transaction failed, until one succeeds again. */
  problem: string | null = null;
  #probing: Promise<void> = Promise.resolve();
  readonly #closing = new AbortController();

  constructor(private readonly store: Probed) {
    super();
    this.setMaxListeners(0);
  }

  note(error: unknown): void {
    if (this.problem !== null || !isDatabaseFault(error)) return;
    this.#set(error.message);
    this.#probing = this.#probe();
  }

  /** Resolves once there is no problem, or the store has closed. */
  recovered(): Promise<void> {
    return this.#probing;
  }

  close(): Promise<void> {
    this.#closing.abort();
    return this.#probing;
  }

  async #probe(): Promise<void> {
    const { signal } = this.#closing;
    while (await sleep(PROBE_MS, true, { signal, ref: false }).catch(() => false)) {
      try {
        await this.#write("x".repeat(PROBE_BYTES));
        await this.#write("");
        this.#set(null);
        return;
      } catch {
        // The problem stands.
      }
    }
  }

  async #write(value: string): Promise<void> {
    await this.store.transaction(({ db }) =>
      db
        .insertInto("singletons")
        .values({ name: "probe", value })
        .onConflict((conflict) => conflict.column("name").doUpdateSet({ value }))
        .execute(),
    );
  }

  #set(problem: string | null): void {
    this.problem = problem;
    this.emit("change");
    this.store.changes.deliver(["clusters"]);
  }
}
