import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { sql, type Kysely } from "kysely";
import type { Logger } from "pino";
import { ApiError } from "../../../model/error";
import type { Tables } from "../tables";
import type { Replicas } from "./replicas";
import { isAlive, type Session } from "./session";

const CAMPAIGN_MS = 1_000;
/** Longer, so that another replica gets its chance. */
const AFTER_FAULT_MS = 3_000;

/** One unbroken stretch in which this replica leads a role. */
export class Term {
  #resigned = false;

  constructor(readonly session: Session) {}

  /** By this replica's own clock. */
  holds(): boolean {
    return !this.#resigned && this.session.isTrusted();
  }

  /** Throws unless the term holds by PostgreSQL's word too. The next leader's first transaction comes after this one. */
  async fence(transaction: Kysely<Tables>): Promise<void> {
    const { rows } = await sql<{ alive: boolean }>`select ${isAlive(sql.val(this.session.key))} as alive`.execute(
      transaction,
    );
    if (!rows[0]?.alive || !this.holds())
      throw new ApiError("unavailable", "Another replica is taking over. Try again in a moment.");
  }

  resign(): void {
    this.#resigned = true;
  }
}

export type Stop = () => Promise<void>;

/** Calls `start` each time that this replica wins the role, and its result when that ends. Resolves after the first try. */
export async function campaign(
  replicas: Replicas,
  role: string,
  start: (term: Term) => Promise<Stop>,
  log: Logger,
): Promise<Stop> {
  const stopping = new AbortController();
  const { signal } = stopping;

  async function serve(session: Session, started: () => void): Promise<void> {
    const term = new Term(session);
    const served = new AbortController();
    try {
      const stop = await start(term);
      log.info({ role }, "This replica leads");
      started();
      const ends = [signal, session.ended];
      if (!ends.some(({ aborted }) => aborted))
        await Promise.race(ends.map((end) => once(end, "abort", { signal: served.signal })));
      await stop();
      if (!signal.aborted) log.warn({ role }, "This replica no longer leads");
    } finally {
      served.abort();
      term.resign();
      await session.unlock(role);
    }
  }

  async function run(tried: () => void): Promise<void> {
    while (!signal.aborted) {
      let pause = CAMPAIGN_MS;
      try {
        const { session } = replicas;
        if (session.isTrusted() && (await session.tryLock(role))) await serve(session, tried);
      } catch (error) {
        log.error({ role, err: error }, "This replica could not lead");
        pause = AFTER_FAULT_MS;
      }
      tried();
      await sleep(pause, undefined, { signal }).catch(() => undefined);
    }
  }

  let running: Promise<void>;
  await new Promise<void>((tried) => {
    running = run(tried);
  });
  return () => {
    stopping.abort();
    return running;
  };
}
