import { randomUUID } from "node:crypto";
import { EventEmitter, once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { sql, type Kysely } from "kysely";
import PQueue from "p-queue";
import type pg from "pg";
import type { Logger } from "pino";
import { TOPICS } from "../../../model/records";
import { continueAfter, lastTick } from "../../ids";
import type { Topic } from "../change-feed";
import type { Tables } from "../tables";
import { CHANNEL, Session, SILENCE_MS } from "./session";

/** What one replica tells the others: that something has changed, or that the table of calls has. */
export type News = Topic | "calls" | "answers";

const RECONNECT_MS = 1_000;
const GATHER_MS = 20;

const UNKNOWN_AUTHORITY = /^UNABLE_TO_(VERIFY_LEAF_SIGNATURE|GET_ISSUER_CERT)|SELF_SIGNED_CERT/;
const TRUST_ADVICE =
  "Unlike psql, Driftgate verifies the server in every sslmode. Add sslrootcert=FILE to DRIFTGATE_DATABASE_URL, " +
  "with the certificate of the authority that signed the server's.";

/** What lets several processes share one PostgreSQL database: taking turns to write, and hearing of each other's changes. */
export class Replicas {
  /** Emits each piece of other replicas' news by its name. After a gap in the connection, it emits every topic. */
  readonly heard = new EventEmitter<Record<News, []>>().setMaxListeners(0);
  #session: Session;
  readonly #id = randomUUID();
  /** Only one transaction of this process waits for the lock, so that the other connections stay free for reads. */
  readonly #writers = new PQueue({ concurrency: 1 });
  readonly #untold = new Set<News>();
  #closed = false;

  constructor(
    private readonly connection: pg.ClientConfig,
    private readonly log: Logger,
  ) {
    this.#session = this.#newSession();
  }

  /** The current one, which may have ended. */
  get session(): Session {
    return this.#session;
  }

  /** Fails if the database cannot be reached now. Later outages are waited out. */
  async connect(): Promise<void> {
    await this.#session.open();
    await this.#session.check();
    if (this.#session.ended.aborted) throw new Error(`PostgreSQL cannot be used: ${whyEnded(this.#session)}`);
    void this.#stayConnected();
  }

  /**
   * Runs transactions one at a time across all replicas, as SQLite does, which every read-then-write relies on. The lock
   * is the row that holds the latest id's time, so ids keep their order however the replicas' clocks differ.
   */
  serially<Result>(
    db: Kysely<Tables>,
    changed: Set<Topic>,
    job: (db: Kysely<Tables>) => Promise<Result>,
  ): Promise<Result> {
    return this.#writers.add(() =>
      db
        .transaction()
        .setIsolationLevel("read committed")
        .execute(async (transaction) => {
          const patience = sql`set_config('idle_in_transaction_session_timeout', ${String(SILENCE_MS)}, true)`;
          const clock = await transaction
            .selectFrom("singletons")
            .select(["value", patience.as("patience")])
            .where("name", "=", "clock")
            .forUpdate()
            .executeTakeFirstOrThrow();
          continueAfter(Number(clock.value));
          const result = await job(transaction);
          const notice = sql`pg_notify(${CHANNEL}, ${this.#notice(changed)})`;
          await transaction
            .updateTable("singletons")
            .set({ value: String(lastTick()) })
            .where("name", "=", "clock")
            .$if(changed.size > 0, (update) => update.returning(notice.as("notice")))
            .execute();
          return result;
        }),
    );
  }

  /** For news that no transaction carries. */
  tell(news: Iterable<News>): void {
    const isDue = this.#untold.size > 0;
    for (const each of news) this.#untold.add(each);
    if (isDue || this.#untold.size === 0) return;
    setTimeout(() => {
      if (this.#session.isTrusted()) void this.#session.notify(this.#notice(this.#untold));
      this.#untold.clear();
    }, GATHER_MS);
  }

  close(): void {
    this.#closed = true;
    this.#session.end(new Error("The store is closed"));
  }

  #isClosed(): boolean {
    return this.#closed;
  }

  #notice(news: Iterable<News>): string {
    return [this.#id, ...news].join(" ");
  }

  #newSession(): Session {
    return new Session(this.connection, (payload) => {
      const [sender, ...news] = payload.split(" ");
      if (sender !== this.#id) for (const each of news) this.heard.emit(each as News);
    });
  }

  async #stayConnected(): Promise<void> {
    for (;;) {
      await once(this.#session.ended, "abort");
      if (this.#isClosed()) return;
      this.log.warn({ reason: whyEnded(this.#session) }, "The connection to PostgreSQL was lost");
      // Pages ask again, and so learn of it.
      this.heard.emit("clusters");
      while (this.#session.ended.aborted) {
        await sleep(RECONNECT_MS, undefined, { ref: false });
        if (this.#isClosed()) return;
        this.#session = this.#newSession();
        await this.#session.open();
      }
      this.log.info("Connected to PostgreSQL again");
      for (const topic of TOPICS) this.heard.emit(topic);
    }
  }
}

/** The message alone, since the driver hangs the client and its password on some errors. */
function whyEnded({ ended }: Session): string {
  const { message, code } = ended.reason as NodeJS.ErrnoException;
  if (UNKNOWN_AUTHORITY.test(code ?? "")) return `${message}. ${TRUST_ADVICE}`;
  return message || (code ?? "the connection failed");
}
