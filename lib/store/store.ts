import { mkdirSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { Kysely } from "kysely";
import type { Logger } from "pino";
import { TOPICS, type Grant } from "../api/contract";
import { ChangeFeed, type Topic } from "./change-feed";
import { migrate } from "./migrations";
import { campaign, type Stop, type Term } from "./postgres/lead";
import type { Replicas } from "./postgres/replicas";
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
  readonly changes: ChangeFeed;
  #gathering: { jobs: Job<unknown>[]; results: Promise<unknown[]> } | undefined;
  #committed: Promise<unknown> = Promise.resolve();

  constructor(
    readonly db: Kysely<Tables>,
    readonly vault: Vault,
    /** Only with PostgreSQL. */
    readonly replicas?: Replicas,
    /** Only in the store that `lead` hands out. */
    private readonly led?: { term: Term; changes: ChangeFeed },
  ) {
    this.changes = led?.changes ?? new ChangeFeed((topics) => replicas?.tell(topics));
    if (!led) for (const topic of TOPICS) replicas?.heard.on(topic, () => this.changes.deliver([topic]));
  }

  /** Transactions run one at a time, so `job` must query through its argument, and never wait for the network. */
  async transaction<Result>(job: Job<Result>): Promise<Result> {
    const changed = new Set<Topic>();
    const run = async (db: Kysely<Tables>): Promise<Result> => {
      await this.led?.term.fence(db);
      return job({ db, vault: this.vault, changed });
    };
    const result = await (this.replicas?.serially(this.db, changed, run) ?? this.db.transaction().execute(run));
    this.changes.deliver(changed);
    return result;
  }

  /**
   * Runs something on one replica at a time. `start` is called whenever this one wins the role, with a store whose
   * transactions fail once it has lost it, and gives the function that ends the work. On SQLite it simply runs.
   */
  async lead(role: string, start: (fenced: Store, term?: Term) => Promise<Stop>, log: Logger): Promise<{ stop: Stop }> {
    const { db, vault, replicas, changes } = this;
    if (!replicas) return { stop: await start(this) };
    const startFenced = async (term: Term): Promise<Stop> => {
      const fenced = new Store(db, vault, replicas, { term, changes });
      // Waits out the last leader's last transaction, so that nothing is read from before it.
      await fenced.transaction(() => Promise.resolve());
      const stop = await start(fenced, term);
      return () => stop().finally(() => fenced.#committed);
    };
    return { stop: await campaign(replicas, role, startFenced, log) };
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
    this.replicas?.close();
    await this.db.destroy();
  }
}

/** The store on SQLite. Fails, with a message for the user, if the folder is in use or the key is wrong or lost. */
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
