import { setTimeout as sleep } from "node:timers/promises";
import PQueue from "p-queue";
import { Backoff } from "../../async/backoff";
import { pause } from "../../async/pause";
import { describeRef } from "../../manifest/identity";
import { scrub } from "../../manifest/secret";
import { definitionIn } from "../../sources/placement";
import { dueWrites, sayWaiting, type DueWrite } from "../../store/writes";
import { findOpen } from "../../store/plans";
import type { Context } from "../context";
import type { PlanQueue } from "../queue/plan-queue";
import { apply } from "./apply";
import { Attempt, waiting, type Outcome } from "./attempt";
import { WriteEvents } from "./events";
import { RecreatePacer } from "./recreate";
import { stepsOf, type Step } from "./steps";

/** More than the requests in flight, so that the API server has work while some wait for a commit. */
const CONCURRENT_WRITES = 192;
const TRIES_AT_ONCE = 3;
const FIRST_RETRY_MS = 250;
const ESTABLISH_PATIENCE_MS = 30_000;
const ESTABLISH_POLL_MS = 200;
const LONGEST_REST_MS = 1000;
const STOP_PATIENCE_MS = 10_000;

/** Decides when approved reconciliations are written. One that has to wait steps aside, and holds up no other. */
export class WriteQueue {
  readonly #slots = new PQueue({ concurrency: CONCURRENT_WRITES });
  /** By object id, the reconciliations that are in a batch or waiting. */
  readonly #taken = new Map<string, string>();
  readonly #retries = new Backoff((objectId) => {
    this.#taken.delete(objectId);
    this.#wake();
  });
  readonly #stopping = new AbortController();
  readonly #recreates = new RecreatePacer();
  readonly #events: WriteEvents;
  #waking = false;

  constructor(
    private readonly context: Context,
    private readonly planQueue: PlanQueue,
  ) {
    this.#events = new WriteEvents(context);
  }

  /** Takes up what an earlier run left approved or applying, and then follows the store. */
  async run(): Promise<void> {
    const changes = this.context.store.changes.follow(this.#stopping.signal);
    this.#wake();
    for await (const { topics } of changes) {
      if (topics.includes("reconciliations")) this.#wake();
      // Each look reads all that is due, and a batch's own progress is a change.
      await pause(Math.min(this.#taken.size, LONGEST_REST_MS), this.#stopping.signal);
    }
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
    const finished = this.#slots.onIdle().then(() => this.#events.send());
    await Promise.race([finished, sleep(STOP_PATIENCE_MS, undefined, { ref: false })]);
    const events = this.#events.drop();
    if (events > 0) this.context.log.warn({ events }, "There was no time to leave the Events of the last writes");
    for (const objectId of this.#retries.keys()) this.#retries.forget(objectId);
  }

  #isStopping(): boolean {
    return this.#stopping.signal.aborted;
  }

  #wake(): void {
    if (this.#waking) return;
    this.#waking = true;
    setImmediate(() => {
      this.#waking = false;
      this.#writeBatch().catch((error: unknown) => {
        if (this.#isStopping()) return;
        this.context.log.error({ err: error }, "Approved reconciliations could not be read");
        this.#retries.schedule("", FIRST_RETRY_MS);
      });
    });
  }

  async #writeBatch(): Promise<void> {
    if (this.#isStopping()) return;
    const { store, cluster, registry } = this.context;
    const batch = (await dueWrites(store, cluster.name)).filter(({ id, objectId }) => this.#taken.get(objectId) !== id);
    if (batch.length === 0) return;
    for (const { id, objectId } of batch) this.#taken.set(objectId, id);
    // A cluster can be swapped behind a proxy with no sign of it, so each batch asks once which one it is.
    cluster.identity.doubt();

    const steps = stepsOf(
      batch.map((due) => ({ manifest: registry.get(due.objectId)?.wanted.manifest ?? null, ...due })),
    );
    for (const step of steps) await this.#perform(step);
    void this.#events.send();
    // One that failed may have been approved again while it was still taken.
    this.#wake();
  }

  #perform(step: Step): Promise<unknown> {
    switch (step.kind) {
      case "write":
        return Promise.all(
          step.writes.map((due) => (due.recreate === "due" ? this.#beginRecreate(due) : this.#enqueue(due))),
        );
      case "wait-for-kinds":
        return this.#waitForKinds(step.definitions);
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
    const outcome = await this.#tryToApply(due);
    if (outcome.kind === "over") {
      this.#retries.forget(due.objectId);
      this.#recreates.end(due.objectId);
      if (this.#taken.get(due.objectId) === due.id) this.#taken.delete(due.objectId);
      return;
    }
    this.#retries.schedule(due.objectId, FIRST_RETRY_MS);
    if (outcome.kind === "again") return;
    this.context.writes.deferred++;
    await this.context.store
      .batched((transaction) => sayWaiting(transaction, due.id, outcome.message))
      .catch((error: unknown) => this.#report(due, error));
  }

  async #tryToApply(due: DueWrite): Promise<Outcome> {
    try {
      for (let tries = 0; tries < TRIES_AT_ONCE; tries++) {
        const outcome = await apply(new Attempt(this.context, this.planQueue, this.#events, due));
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
