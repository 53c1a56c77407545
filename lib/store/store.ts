import { mkdirSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { Kysely } from "kysely";
import type { Logger } from "pino";
import { TOPICS } from "../model/records";
import { ChangeFeed, type Topic } from "./db/change-feed";
import { openVault } from "./db/data-folder";
import { StoreHealth } from "./db/health";
import { migrate } from "./db/migrations";
import { campaign, type Stop, type Term } from "./db/postgres/lead";
import type { Replicas } from "./db/postgres/replicas";
import { commitTogether, type BulkJob, type Work } from "./db/shared-commit";
import { openSqlite } from "./db/sqlite";
import type { Job, Reader, Tables, Transaction } from "./db/tables";
import type { Vault } from "./vault";

export type { Reader, Transaction };

const GATHER_MS = 3;
/** A group that grows by this much in `GATHER_MS` is part of a flood, and waits for more. */
const FLOOD = 10;
/** The writes of a batch come one by one, as the API server answers. After a group of this size, the next waits longer. */
const BUSY_GROUP = 5;
const BUSY_GATHER_MS = 60;
const LARGEST_GROUP = 500;

async function runInOrder(transaction: Transaction, jobs: Job<unknown>[]): Promise<unknown[]> {
  const results = [];
  for (const job of jobs) results.push(await job(transaction));
  return results;
}

export class Store implements Reader {
  readonly changes: ChangeFeed;
  readonly health: StoreHealth;
  #gathering: { group: Work[]; results: Promise<PromiseSettledResult<unknown>[]> } | undefined;
  #busyUntil = 0;
  #committed: Promise<unknown> = Promise.resolve();

  constructor(
    readonly db: Kysely<Tables>,
    readonly vault: Vault,
    /** Only with PostgreSQL. */
    readonly replicas?: Replicas,
    /** Only in the store that `lead` hands out. */
    private readonly led?: { term: Term; changes: ChangeFeed; health: StoreHealth },
  ) {
    this.changes = led?.changes ?? new ChangeFeed((topics) => replicas?.tell(topics));
    this.health = led?.health ?? new StoreHealth(this);
    if (!led) for (const topic of TOPICS) replicas?.heard.on(topic, () => this.changes.deliver([topic]));
  }

  /** Transactions run one at a time, so `job` must query through its argument, and never wait for the network. */
  async transaction<Result>(job: Job<Result>): Promise<Result> {
    const changed = new Set<Topic>();
    const run = async (db: Kysely<Tables>): Promise<Result> => {
      await this.led?.term.fence(db);
      return job({ db, vault: this.vault, changed });
    };
    try {
      const result = await (this.replicas?.serially(this.db, changed, run) ?? this.db.transaction().execute(run));
      this.changes.deliver(changed);
      return result;
    } catch (error) {
      this.health.note(error);
      throw error;
    }
  }

  /**
   * Runs something on one replica at a time. `start` is called whenever this one wins the role, with a store whose
   * transactions fail once it has lost it, and gives the function that ends the work. On SQLite it simply runs.
   */
  async lead(role: string, start: (fenced: Store, term?: Term) => Promise<Stop>, log: Logger): Promise<{ stop: Stop }> {
    const { db, vault, replicas, changes, health } = this;
    if (!replicas) return { stop: await start(this) };
    const startFenced = async (term: Term): Promise<Stop> => {
      const fenced = new Store(db, vault, replicas, { term, changes, health });
      // Waits out the last leader's last transaction, so that nothing is read from before it.
      await fenced.transaction(() => Promise.resolve());
      const stop = await start(fenced, term);
      return () => stop().finally(() => fenced.#committed);
    };
    return { stop: await campaign(replicas, role, startFenced, log) };
  }

  /**
   * Runs jobs in the order given, sharing one commit (an fsync) among those that come close together.
   * A job is rolled back and run again if another of them fails, so it may change nothing but the database.
   */
  batched<Result>(job: Job<Result>): Promise<Result> {
    return this.batchedItem(runInOrder, job) as Promise<Result>;
  }

  /** `batched`, where neighbouring items of the same job are handed to it together. */
  batchedItem<Item, Result>(job: BulkJob<Item, Result>, item: Item): Promise<Result> {
    if (!this.#gathering || this.#gathering.group.length >= LARGEST_GROUP) {
      const group: Work[] = [];
      const results = this.#commitSoon(group);
      this.#gathering = { group, results };
      this.#committed = results.then(() => undefined);
    }
    const { group, results } = this.#gathering;
    const index = group.push({ job, item }) - 1;
    return results.then(({ [index]: result }) => {
      if (result?.status === "rejected") throw result.reason;
      return result?.value as Result;
    });
  }

  async #commitSoon(group: Work[]): Promise<PromiseSettledResult<unknown>[]> {
    await Promise.all([this.#committed, sleep(Date.now() < this.#busyUntil ? BUSY_GATHER_MS : GATHER_MS)]);
    let size = 0;
    while (group.length >= size + FLOOD && group.length < LARGEST_GROUP) {
      size = group.length;
      await sleep(GATHER_MS);
    }
    if (this.#gathering?.group === group) this.#gathering = undefined;
    if (group.length >= BUSY_GROUP && group.length < LARGEST_GROUP) this.#busyUntil = Date.now() + 3 * BUSY_GATHER_MS;
    return commitTogether(this, group);
  }

  async close(): Promise<void> {
    this.changes.close();
    await Promise.all([this.#committed, this.health.close()]);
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
