import { mkdirSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { Kysely } from "kysely";
import type { Grant } from "../api/contract";
import { ChangeFeed, type Topic } from "./change-feed";
import { migrate } from "./migrations";
import { openVault } from "./secret-key";
import { openSqlite } from "./sqlite";
import type { Tables } from "./tables";
import type { Vault } from "./vault";

/** What queries need. Both the store and a transaction are one. */
export interface Reader {
  readonly db: Kysely<Tables>;
  readonly vault: Vault;
  /** Set by `withinScope`, for what is stored as JSON and so cannot be filtered in SQL. */
  readonly grants?: Grant[];
}

export interface Transaction extends Reader {
  /** Published once the transaction has committed. */
  readonly changed: Set<Topic>;
}

type Job<Result> = (transaction: Transaction) => Promise<Result>;

const GATHER_MS = 10;
const LARGEST_GROUP = 500;

export class Store implements Reader {
  readonly changes = new ChangeFeed();
  #gathering: { jobs: Job<unknown>[]; results: Promise<unknown[]> } | undefined;
  #committed: Promise<unknown> = Promise.resolve();

  constructor(
    readonly db: Kysely<Tables>,
    readonly vault: Vault,
  ) {}

  /** SQLite has one connection, so `job` must query through its argument, and never wait for the network. */
  async transaction<Result>(job: Job<Result>): Promise<Result> {
    const changed = new Set<Topic>();
    const result = await this.db.transaction().execute((db) => job({ db, vault: this.vault, changed }));
    this.changes.publish(changed);
    return result;
  }

  /**
   * Runs jobs in the order given, sharing one commit (an fsync) among those that come close together.
   * They share its failure too, so this is for work that is tried again.
   */
  async batched<Result>(job: Job<Result>): Promise<Result> {
    if (!this.#gathering || this.#gathering.jobs.length >= LARGEST_GROUP) {
      const jobs: Job<unknown>[] = [];
      const results = this.#commitSoon(jobs);
      this.#gathering = { jobs, results };
      this.#committed = Promise.allSettled([results]).then(() => undefined);
    }
    const index = this.#gathering.jobs.push(job) - 1;
    return (await this.#gathering.results)[index] as Result;
  }

  async #commitSoon(jobs: Job<unknown>[]): Promise<unknown[]> {
    await Promise.all([this.#committed, sleep(GATHER_MS)]);
    if (this.#gathering?.jobs === jobs) this.#gathering = undefined;
    return this.transaction(async (transaction) => {
      const results = [];
      for (const job of jobs) results.push(await job(transaction));
      return results;
    });
  }

  async close(): Promise<void> {
    this.changes.close();
    await this.#committed;
    await this.db.destroy();
  }
}

/** Fails, with a message for the user, if the folder is in use or the key is wrong or lost. */
export async function openStore({ dataDir, secretKey }: { dataDir: string; secretKey?: string }): Promise<Store> {
  mkdirSync(dataDir, { recursive: true, mode: 0o700 });
  const db = new Kysely<Tables>({ dialect: openSqlite(dataDir) });
  try {
    await migrate(db);
    return new Store(db, await openVault(db, dataDir, secretKey));
  } catch (error) {
    await db.destroy();
    throw error;
  }
}
