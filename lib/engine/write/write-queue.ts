import { setTimeout as sleep } from "node:timers/promises";
import PQueue from "p-queue";
import { Backoff } from "../../async/backoff";
import { describeRef } from "../../manifest/identity";
import { scrub } from "../../manifest/secret";
import { definitionIn } from "../../sources/placement";
import { sayWaiting, type DueWrite } from "../../store/writes";
import { findOpen } from "../../store/plans";
import type { Context } from "../context";
import type { PlanQueue } from "../queue/plan-queue";
import { apply } from "./apply";
import { Attempt, waiting, type Outcome } from "./attempt";
import { WriteEvents } from "./events";
import { runHook } from "./hook";
import { HookWatches } from "./hook-watches";
import { partsOf, type Part } from "./parts";
import { RecreatePacer } from "./recreate";

/** More than the requests in flight, so that the API server has work while some wait for a commit. */
const CONCURRENT_WRITES = 192;
const TRIES_AT_ONCE = 3;
const FIRST_RETRY_MS = 250;
const ESTABLISH_PATIENCE_MS = 30_000;
const ESTABLISH_POLL_MS = 200;
const STOP_PATIENCE_MS = 10_000;

/** Writes what the runner has cleared. A write that has to wait steps aside, and holds up no other. */
export class WriteQueue {
  readonly #slots = new PQueue({ concurrency: CONCURRENT_WRITES });
  /** By object id, the reconciliations that are in a batch or waiting. */
  readonly #taken = new Map<string, DueWrite>();
  /** The objects that have changed since their write was last tried. */
  readonly #nudged = new Set<string>();
  readonly #retries = new Backoff((objectId) => {
    const due = this.#taken.get(objectId);
    this.#taken.delete(objectId);
    if (due) this.freed(due.source);
  });
  readonly #stopping = new AbortController();
  readonly #recreates = new RecreatePacer();
  readonly #hooks = new HookWatches((objectId) => {
    this.#nudged.add(objectId);
    this.nudge(objectId);
  });
  readonly #events: WriteEvents;

  /** `freed` is told when writes of a source are over, or may be handed in again. */
  constructor(
    private readonly context: Context,
    private readonly planQueue: PlanQueue,
    private readonly freed: (source: string) => void,
  ) {
    this.#events = new WriteEvents(context);
  }

  get size(): number {
    return this.#taken.size;
  }

  has({ id, objectId }: DueWrite): boolean {
    return this.#taken.get(objectId)?.id === id;
  }

  /** Writes one source's batch, in order of kind. */
  take(batch: readonly DueWrite[]): void {
    const [first] = batch;
    if (!first || this.#isStopping()) return;
    for (const due of batch) this.#taken.set(due.objectId, due);
    this.#writeBatch(batch)
      .catch((error: unknown) => {
        if (!this.#isStopping()) this.context.log.error({ err: error }, "A batch could not be written");
        for (const { objectId } of batch.filter((due) => this.has(due)))
          this.#retries.schedule(objectId, FIRST_RETRY_MS);
      })
      // One that failed may have been approved again while it was still taken.
      .finally(() => this.freed(first.source));
  }

  /** Ends the wait of this object's write, if it is waiting. */
  nudge(objectId: string): void {
    this.#retries.hasten(objectId);
  }

  /** Waits for the attempts under way, and gives up the Events of earlier writes. */
  async drain(): Promise<void> {
    await this.#slots.onIdle();
    this.#events.drop();
  }

  /** Lets writes in flight finish. One that hangs has its intent stored, and is recovered at the next start. */
  async stop(): Promise<void> {
    this.#stopping.abort();
    this.#recreates.endAll();
    this.#hooks.endAll();
    const finished = this.#slots.onIdle().then(() => this.#events.send());
    await Promise.race([finished, sleep(STOP_PATIENCE_MS, undefined, { ref: false })]);
    const events = this.#events.drop();
    if (events > 0) this.context.log.warn({ events }, "There was no time to leave the Events of the last writes");
    for (const objectId of this.#retries.keys()) this.#retries.forget(objectId);
  }

  #isStopping(): boolean {
    return this.#stopping.signal.aborted;
  }

  async #writeBatch(batch: readonly DueWrite[]): Promise<void> {
    const { cluster, registry } = this.context;
    // A cluster can be swapped behind a proxy with no sign of it, so each batch asks once which one it is.
    cluster.identity.doubt();
    const parts = partsOf(
      batch.map((due) => ({ manifest: registry.get(due.objectId)?.wanted.manifest ?? null, ...due })),
    );
    for (const part of parts) await this.#perform(part);
    void this.#events.send();
  }

  #perform(part: Part): Promise<unknown> {
    switch (part.kind) {
      case "write":
        return Promise.all(
          part.writes.map((due) => (due.recreate === "due" ? this.#beginRecreate(due) : this.#enqueue(due))),
        );
      case "wait-for-kinds":
        return this.#waitForKinds(part.definitions);
    }
  }

  #enqueue(due: DueWrite): Promise<void> {
    const write = (): Promise<void> => this.planQueue.exclusively(due.objectId, () => this.#write(due));
    return this.#slots.add(write, { priority: due.recreate === "begun" ? 1 : 0 });
  }

  #beginRecreate(due: DueWrite): Promise<unknown> {
    return this.#recreates.begin(due.objectId, async () => {
      await this.#enqueue(due);
      if (this.#isStopping()) return false;
      return (await findOpen(this.context.store, due.objectId))?.state === "applying";
    });
  }

  async #write(due: DueWrite): Promise<void> {
    if (this.#isStopping()) return;
    this.#nudged.delete(due.objectId);
    const outcome = await this.#tryToApply(due);
    if (outcome.kind === "over") {
      this.#retries.forget(due.objectId);
      this.#recreates.end(due.objectId);
      this.#hooks.end(due.id);
      this.#nudged.delete(due.objectId);
      if (this.has(due)) this.#taken.delete(due.objectId);
      return;
    }
    this.#retries.schedule(due.objectId, FIRST_RETRY_MS);
    if (this.#nudged.has(due.objectId)) this.nudge(due.objectId);
    if (outcome.kind === "again") return;
    if (outcome.kind === "waiting") this.context.writes.deferred++;
    await this.context.store
      .batched((transaction) => sayWaiting(transaction, [due.id], outcome.message))
      .catch((error: unknown) => this.#report(due, error));
  }

  async #tryToApply(due: DueWrite): Promise<Outcome> {
    try {
      for (let tries = 0; tries < TRIES_AT_ONCE; tries++) {
        const attempt = new Attempt(this.context, this.planQueue, this.#events, due);
        const outcome = await (due.hook ? runHook(attempt, this.#hooks) : apply(attempt));
        if (outcome.kind !== "again" || this.#isStopping()) return outcome;
      }
      return waiting("The object keeps changing, so the write is being tried again.");
    } catch (error) {
      this.#report(due, error);
      return waiting("Driftgate met a fault of its own, and is trying again. Its log has the details.");
    }
  }

  #report({ id, objectId, ref }: DueWrite, error: unknown): void {
    const { log, registry } = this.context;
    const stack = scrub((error as Error).stack ?? String(error), [registry.get(objectId)?.wanted.manifest ?? null]);
    log.error({ object: describeRef(ref), reconciliation: id, stack }, "A write could not be carried on");
  }

  /** Discovery lists a CRD's kind once it is established. If that takes too long, its resources wait by themselves. */
  async #waitForKinds(definitions: DueWrite[]): Promise<void> {
    const { cluster, registry } = this.context;
    const kinds = definitions.flatMap(({ objectId }) => {
      const entry = registry.get(objectId);
      return (entry?.verdict === "in-sync" && definitionIn(entry.wanted.manifest)?.served) || [];
    });
    if (kinds.length === 0) return;
    const deadline = Date.now() + ESTABLISH_PATIENCE_MS;
    while (Date.now() < deadline && !this.#isStopping()) {
      await cluster.reloadCatalog();
      const resolutions = await Promise.all(kinds.map((kind) => cluster.resolve(kind)));
      if (resolutions.every((resolution) => resolution.kind !== "unserved")) break;
      await sleep(ESTABLISH_POLL_MS);
    }
    this.planQueue.retryNow();
  }
}
