import { EventEmitter } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import type { Kysely } from "kysely";
import { isDatabaseFault } from "../api/error";
import type { ChangeFeed } from "./change-feed";
import type { Tables } from "./tables";

interface Probed {
  readonly changes: ChangeFeed;
  transaction(job: (transaction: { db: Kysely<Tables> }) => Promise<unknown>): Promise<unknown>;
}

const PROBE_MS = 1000;
/** More than most transactions write, so that a few free bytes do not pass for a recovery. */
const PROBE_BYTES = 256 * 1024;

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
