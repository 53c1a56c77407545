import { Backoff } from "../../async/backoff";
import { giveWay } from "../../async/give-way";
import { Semaphore, KeyedMutex } from "../../async/locks";
import { groupBy } from "../../manifest/group-by";
import { describeRef, groupKindOf } from "../../manifest/identity";
import { isDatabaseFault } from "../../model/error";
import { CRD } from "../../sources/placement";
import { forgetGone } from "../../store/plans";
import type { Context } from "../context";
import { assess, type Assessment } from "./assess";
import { noteWritten } from "./expiring-jobs";
import { followHealth } from "./follow-health";
import { record, storeConclusions, type Conclusion } from "./record";
import { observes, type Entry, type Wanted } from "./registry";
import { sameSituation, situate, watchTogether, type Situation } from "./situation";

export const CONCURRENT_PLANS = 16;
const RETRY_SOON_MS = 1000;
const RETRY_LATER_MS = 30_000;

interface Listeners {
  /** The object's stored plan has changed. */
  replanned(id: string): void;
  misplaced(source: string): void;
}

/** What an entry's stored plan was made from. `local` means that it is in sync with no question asked. */
interface Inputs {
  wanted: Wanted;
  situation: Situation;
  local: boolean;
}

/** Keeps plans current. It queues keys, not events, and plans again only if something that a plan depends on has moved. */
export class Planner {
  readonly #mutex = new KeyedMutex();
  readonly #slots = new Semaphore(CONCURRENT_PLANS);
  readonly #queued = new Map<string, Promise<void>>();
  readonly #inputs = new WeakMap<Entry, Inputs>();
  readonly #retries = new Backoff((id) => this.#expire(id));
  /** How many objects `queueAll` has yet to queue. */
  #unqueued = 0;
  /** The objects whose plans wait for the database. */
  readonly #unstored = new Set<string>();
  #stopped = false;

  constructor(
    private readonly context: Context,
    private readonly listeners: Listeners,
  ) {}

  get backlog(): number {
    return this.#unqueued + this.#queued.size + this.#slots.size;
  }

  /** Resolves after a pass that starts after this call. Never rejects. */
  queue(id: string): Promise<void> {
    const queued =
      this.#queued.get(id) ??
      this.#mutex.run(id, () => {
        this.#queued.delete(id);
        return this.#pass(id).catch((error: unknown) => this.#failed(id, error));
      });
    this.#queued.set(id, queued);
    return queued;
  }

  /** Queues many objects without stalling pages, and resolves after their passes. Never rejects. */
  async queueAll(ids: readonly string[]): Promise<void> {
    const { cluster, registry } = this.context;
    // Each kind waits for its own list alone. The objects that have had theirs go together.
    const known = ids.map((id) => registry.get(id)).filter((entry) => entry !== undefined);
    const groups = groupBy(known, ({ watch, wanted }) => (watch?.wasRead ? "" : groupKindOf(wanted.ref)));
    this.#unqueued += known.length;
    const queueing = [...groups].map(async ([kind, entries]) => {
      // If this fails, so does each pass, which says why.
      if (kind !== "") await watchTogether(cluster, registry, entries, () => this.#stopped).catch(() => undefined);
      const passes = [];
      for (const { id } of entries) {
        await (this.#slots.room() ?? giveWay());
        passes.push(this.queue(id));
        this.#unqueued -= 1;
      }
      for (const pass of passes) await pass;
    });
    await Promise.all(queueing);
  }

  /** Resolves once these objects' plans are current, and stored. */
  async settle(ids: readonly string[]): Promise<void> {
    await this.queueAll(ids);
    // A CRD's plan bears on those of its resources, so they may have been queued again.
    await this.queueAll(ids.filter((id) => this.#hasDefinition(id)));
    if (!this.#stopped) await this.context.store.batched(() => Promise.resolve());
  }

  /** Forgets the server's answers about these objects. */
  distrust(entries: Entry[]): void {
    for (const entry of entries) if (!this.#inputs.get(entry)?.local) this.#inputs.delete(entry);
  }

  /** Asks again now, wherever a refusal or a doubt would otherwise wait out its back-off. */
  retryNow(): void {
    for (const id of this.#retries.keys()) this.#retries.hasten(id);
  }

  /** Runs `job` while nothing else plans the object. `planAfresh` and `conclude` may be called only from one. */
  exclusively<Result>(id: string, job: () => Promise<Result>): Promise<Result> {
    return this.#mutex.run(id, job);
  }

  /** Plans the object as it is now, with nothing cached, and stores the plan. */
  async planAfresh(entry: Entry): Promise<Assessment> {
    const watched = entry.verdict === "update" ? await this.#assess(entry, false) : null;
    // A patch's dry run is guarded, so one that passes proves the watch's copy current. Any other plan needs a read.
    const isProven = watched?.plan.verdict === "update" && watched.doubt === null;
    const assessment = isProven ? watched : await this.#assess(entry, true);
    // Where there is nothing to store, an earlier pass may have left this same plan on its way there.
    await (this.#adopt(entry, assessment) ?? this.context.store.batched(() => Promise.resolve()));
    return assessment;
  }

  /** Stores the end of a write, with the plan that follows from it. */
  async conclude(conclusion: Conclusion): Promise<void> {
    const id = conclusion.due.objectId;
    const entry = this.context.registry.get(id);
    if (!entry)
      return this.context.store.batched((transaction) => storeConclusions(transaction, [{ ...conclusion, basis: "" }]));
    entry.previous = conclusion.applied ?? entry.previous;
    if (conclusion.applied) noteWritten(entry);
    const assessment = await this.#assess(entry, false);
    await this.#adopt(entry, assessment, conclusion);
    if (assessment.wanted === entry.wanted) return;
    // The plan for the newer manifest may have been stored while the write held its reconciliation back.
    entry.wanted.resultHash = null;
    this.#expire(id);
  }

  stop(): void {
    this.#stopped = true;
    for (const id of this.#retries.keys()) this.#retries.forget(id);
  }

  async #pass(id: string): Promise<void> {
    const { cluster, registry, store } = this.context;
    const entry = registry.get(id);
    if (!entry || this.#stopped) {
      this.#retries.forget(id);
      return;
    }
    const { wanted } = entry;
    // Outside a slot: objects of one kind then share one list, and a slow list holds up no other kind.
    const situation = await situate(cluster, registry, entry, false);
    followHealth(store, entry, situation);
    const isWanted = (): boolean => !this.#stopped && registry.get(id)?.wanted === wanted;

    const inputs = this.#inputs.get(entry);
    if (inputs?.wanted === wanted && sameSituation(inputs.situation, situation)) {
      inputs.situation = situation;
      return;
    }
    if (situation.kind === "gone") {
      if (!isWanted()) return;
      registry.remove(entry);
      this.#retries.forget(id);
      return store.batched((transaction) => forgetGone(transaction, id));
    }
    await this.#slots.acquire();
    try {
      await giveWay();
      if (!isWanted()) return;
      const assessment = await assess(this.context, entry, wanted, situation);
      // Not awaited, so that many plans share a commit. The store keeps their order.
      if (isWanted()) void this.#adopt(entry, assessment);
    } finally {
      this.#slots.release();
    }
  }

  async #assess(entry: Entry, afresh: boolean): Promise<Assessment> {
    const { cluster, registry, store } = this.context;
    const { wanted } = entry;
    const situation = await situate(cluster, registry, entry, afresh);
    // Here too, or a write would show as applied beside the health that the object had before it.
    followHealth(store, entry, situation);
    return assess(this.context, entry, wanted, situation, { afresh });
  }

  #adopt(entry: Entry, assessment: Assessment, conclusion?: Conclusion): Promise<void> | undefined {
    const { wanted, situation, plan, doubt, answers } = assessment;
    const before = entry.verdict;
    entry.verdict = plan.verdict;
    if (before === "update" && plan.verdict === "in-sync") entry.updatedAt = Date.now();
    this.#inputs.set(entry, { wanted, situation, local: plan.verdict === "in-sync" && answers.size === 0 });

    const refused = answers.has("refused");
    // Read-only credentials are an observer's normal state, not a fault that will pass.
    if (doubt?.cause === "forbidden" && observes(wanted)) this.#retries.forget(entry.id);
    else if (doubt || plan.verdict === "unknown" || (refused && plan.verdict === "invalid"))
      this.#retries.schedule(entry.id, RETRY_SOON_MS);
    else if (refused || answers.has("unavailable")) this.#retries.schedule(entry.id, RETRY_LATER_MS);
    else this.#retries.forget(entry.id);

    if (situation.kind === "misplaced") this.listeners.misplaced(wanted.source.name);
    if (situation.kind === "gone") this.#expire(entry.id);
    if (before !== plan.verdict) this.#queueDependants(entry, before === "create");
    const stored = record(this.context, entry, assessment, conclusion)?.then(() => this.listeners.replanned(entry.id));
    // Also for a write, which may not come back: later passes would take this plan for stored.
    stored?.catch((error: unknown) => this.#failed(entry.id, error));
    return stored;
  }

  #queueDependants(entry: Entry, created: boolean): void {
    const { registry } = this.context;
    const { ref, source } = entry.wanted;
    if (groupKindOf(ref) === CRD) {
      for (const other of registry.inSource(source.name)) {
        if (registry.definitionOf(other)?.entry === entry) void this.queue(other.id);
      }
    }
    if (groupKindOf(ref) === "Namespace" && created) {
      for (const id of this.#retries.keys())
        if (registry.get(id)?.wanted.ref.namespace === ref.name) this.#retries.hasten(id);
    }
  }

  #hasDefinition(id: string): boolean {
    const entry = this.context.registry.get(id);
    return entry !== undefined && this.context.registry.definitionOf(entry) !== undefined;
  }

  #expire(id: string): void {
    const entry = this.context.registry.get(id);
    if (entry) this.#inputs.delete(entry);
    void this.queue(id);
  }

  #storeAgain(): void {
    for (const id of this.#unstored) this.#expire(id);
    this.#unstored.clear();
  }

  #failed(id: string, error: unknown): void {
    if (this.#stopped) return;
    const { health } = this.context.store;
    // Planning again would cost dry runs and a line of log each second, for every object, and store nothing.
    if (health.problem !== null && isDatabaseFault(error)) {
      this.#retries.forget(id);
      if (this.#unstored.size === 0) void health.recovered().then(() => this.#storeAgain());
      this.#unstored.add(id);
      return;
    }
    const entry = this.context.registry.get(id);
    this.context.log.error(
      { object: entry && describeRef(entry.wanted.ref), err: error },
      "A plan could not be stored",
    );
    this.#retries.schedule(id, RETRY_SOON_MS);
  }
}
