import { randomBytes } from "node:crypto";
import { once, setMaxListeners } from "node:events";
import { sql, type RawBuilder } from "kysely";
import PQueue from "p-queue";
import pg from "pg";

/** PostgreSQL ends a session or a transaction that is silent for this long, and so frees a frozen replica's locks. */
export const SILENCE_MS = 12_000;
/** How long a replica trusts its locks after PostgreSQL last answered. It runs out before they can pass to another. */
const LEASE_MS = 10_000;
const HEARTBEAT_MS = 1_000;
const NOTICE_PATIENCE_MS = 5_000;

const POOLED =
  "a connection does not keep its locks or its notifications. A pooler such as PgBouncer does that in transaction " +
  "mode. Set its pool_mode to session, or connect to PostgreSQL directly.";

export const CHANNEL = "driftgate";

/** Whether the session with this key still exists, and so still holds the locks that it took. */
export function isAlive(key: RawBuilder<unknown>): RawBuilder<boolean> {
  return sql`not pg_try_advisory_xact_lock_shared(${key}::bigint)`;
}

/** A replica's own connection, which listens and holds its advisory locks. Any failure ends it for good. */
export class Session {
  /** Of a lock that it holds for as long as it lives. */
  readonly key = randomBytes(8).readBigInt64BE().toString();
  readonly #ending = new AbortController();
  readonly ended = this.#ending.signal;
  readonly #client: pg.Client;
  readonly #queue = new PQueue({ concurrency: 1 });
  #heartbeat: NodeJS.Timeout | undefined;
  #trustedUntil = 0;

  constructor(
    private readonly connection: pg.ClientConfig,
    onNotice: (payload: string) => void,
  ) {
    this.#client = new pg.Client({ ...connection, query_timeout: LEASE_MS });
    this.#client.on("error", (error) => this.end(error)).on("notification", ({ payload = "" }) => onNotice(payload));
    setMaxListeners(0, this.ended);
  }

  /** Never rejects: see whether it has `ended`. */
  async open(): Promise<void> {
    try {
      await this.#client.connect();
      const [server] = await this.#query(
        `select current_setting('server_version_num')::int >= 140000
           and current_setting('server_encoding') = 'UTF8' as yes`,
      );
      if (!server?.yes) throw new Error("Driftgate needs PostgreSQL 14 or later, and a database encoded in UTF8");
      await this.#query(`set idle_session_timeout = ${SILENCE_MS}`);
      await this.#query(`listen ${CHANNEL}`);
      await this.#query("select pg_advisory_lock($1)", [this.key]);
      this.#beat();
    } catch (error) {
      this.end(error);
    }
  }

  /** Ends the session unless a second connection finds its lock held, and can make it hear. Never rejects. */
  async check(): Promise<void> {
    if (this.ended.aborted) return;
    const other = new pg.Client({ ...this.connection, query_timeout: LEASE_MS }).on("error", () => undefined);
    try {
      await other.connect();
      const signal = AbortSignal.timeout(NOTICE_PATIENCE_MS);
      const heard = once(this.#client, "notification", { signal }).catch(() => null);
      const { rows } = await other.query<{ free: boolean }>(
        "select pg_try_advisory_xact_lock_shared($1::bigint) as free, pg_notify($2, '')",
        [this.key, CHANNEL],
      );
      if (rows[0]?.free !== false || !(await heard)) throw new Error(POOLED);
    } catch (error) {
      this.end(error);
    } finally {
      await other.end();
    }
  }

  /** Asks nobody, so it also answers in a process that has only just thawed. */
  isTrusted(): boolean {
    return !this.ended.aborted && performance.now() < this.#trustedUntil;
  }

  async tryLock(name: string): Promise<boolean> {
    const [row] = await this.#query("select pg_try_advisory_lock(hashtextextended($1, 0)) as yes", [name]);
    return row?.yes === true;
  }

  async unlock(name: string): Promise<void> {
    await this.#query("select pg_advisory_unlock(hashtextextended($1, 0))", [name]);
  }

  async notify(payload: string): Promise<void> {
    await this.#query("select pg_notify($1, $2)", [CHANNEL, payload]);
  }

  end(reason: unknown): void {
    if (this.ended.aborted) return;
    clearTimeout(this.#heartbeat);
    this.#ending.abort(reason);
    void this.#client.end();
  }

  #beat(): void {
    if (this.ended.aborted) return;
    const beat = (): void => void this.#query("select").then(() => this.#beat());
    this.#heartbeat = setTimeout(beat, HEARTBEAT_MS);
  }

  /** Gives no rows if the query fails, since `ended` then tells of it. */
  #query(text: string, values: string[] = []): Promise<{ yes?: boolean }[]> {
    return this.#queue.add(async () => {
      const sentAt = performance.now();
      try {
        this.ended.throwIfAborted();
        const { rows } = await this.#client.query<{ yes?: boolean }>(text, values);
        this.#trustedUntil = sentAt + LEASE_MS;
        return rows;
      } catch (error) {
        this.end(error);
        return [];
      }
    });
  }
}
