import { Backoff } from "../../async/backoff";
import { giveWay } from "../../async/give-way";
import { KeyedMutex, Semaphore } from "../../async/locks";
import { groupBy } from "../../manifest/group-by";
import { describeRef, groupKindOf } from "../../manifest/identity";
import { isDatabaseFault } from "../../model/error";
import type { Plan } from "../../plan/types";
import { CRD } from "../../sources/placement";
import { forgetGone } from "../../store/plans";
import type { Context } from "../context";
import { assess, type Assessment } from "./assess";
import { observes, type Entry, type Inputs, type Update } from "./entry";
import { Pace } from "./pace";
import { record, storeConclusions, type Conclusion } from "./record";
import { reportRestless } from "./report-update";
import { situate, watchTogether } from "./situate";

export const CONCURRENT_PLANS = 16;
const RETRY_SOON_MS = 1000;
const RETRY_LATER_MS = 30_000;

interface Listeners {
  /** The object's stored plan has changed. */
  replanned(entry: Entry): void;
  /** Its health has. */
  fared(entry: Entry): void;
  /** This is about to be stored as the object's plan. */
  adopting(entry: Entry, assessment: Assessment): void;
  misplaced(source: string): void;
}

/** When an object is to be planned again, even if nothing tells of a change. */
type Retry =
  | { kind: "never" }
  /** At the earliest: the delay grows with each retry. */
  | { kind: "after"; ms: number }
  /** No plan was made, so whatever the last one asked for stands. */
  | { kind: "as-before" };

/** Keeps plans current. It queues keys, not events, and plans again only if something that a plan depends on has moved. */
export class PlanQueue {
  readonly #mutex = new KeyedMutex();
  readonly #slots = new Semaphore(CONCURRENT_PLANS);
  readonly #queued = new Map<string, Promise<void>>();
  readonly #retries = new Backoff((id) => this.#expire(id));
  readonly #pace = new Pace((id) => void this.queue(id));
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
        return this.#pass(id).then(
          (retry) => this.#schedule(id, retry),
          (error: unknown) => this.#failed(id, error),
        );
      });
    this.#queued.set(id, queued);
    return queued;
  }

  /** Queues an object that its watch has seen change, unless only restless fields did. Its health is followed even so. */
  watched(id: string, update?: Update): void {
    const entry = this.context.registry.get(id);
    const restless = entry && this.#pace.hold(entry, update);
    if (!restless) return void this.queue(id);
    if (update && restless.length > 0) reportRestless(this.context, entry.wanted, update, restless);
    this.#observe(entry).catch((error: unknown) => this.#failed(id, error));
  }

  /** Queues many objects without stalling pages, and resolves after their passes. Never rejects. */
  async queueAll(ids: readonly string[]): Promise<void> {
    const { registry } = this.context;
    // Each kind waits for its own list alone. The objects that have had theirs go together.
    const known = ids.map((id) => registry.get(id)).filter((entry) => entry !== undefined);
    const groups = groupBy(known, ({ wasRead, wanted }) => (wasRead ? "" : groupKindOf(wanted.ref)));
    this.#unqueued += known.length;
    const queueing = [...groups].map(async ([kind, entries]) => {
      // If this fails, so does each pass, which says why.
      if (kind !== "") await watchTogether(this.context, entries, () => this.#stopped).catch(() => undefined);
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
  async catchUp(ids: readonly string[]): Promise<void> {
    await this.queueAll(ids);
    // A CRD's plan bears on those of its resources, so they may have been queued again.
    await this.queueAll(ids.filter((id) => this.#hasDefinition(id)));
    if (!this.#stopped) await this.context.store.batched(() => Promise.resolve());
  }

  /** Writes out what `BRIEF_PLAN` stands for, from the watch. Null, once its plan is stored, if the object is not in sync. */
  async planInFull(id: string): Promise<Plan | null> {
    const entry = this.context.registry.get(id);
    if (!entry) return null;
    const { wanted, verdict = "in-sync" } = entry;
    if (verdict === "in-sync") {
      const situation = await situate(this.context, entry);
      const { plan } = await assess(this.context, entry, { wanted, situation }, { detail: "full" });
      if (plan.verdict === "in-sync") return plan;
    }
    await this.catchUp([id]);
    return null;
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
    const { context } = this;
    const watched = entry.verdict === "update" ? await assess(context, entry, await this.#observe(entry)) : null;
    // A patch's dry run is guarded, so one that passes proves the watch's copy current. Any other plan needs a read.
    const isProven = watched?.plan.verdict === "update" && watched.doubt === null;
    const assessment = isProven
      ? watched
      : await assess(context, entry, await this.#observe(entry, true), { afresh: true });
    this.#schedule(entry.id, retryFor(assessment));
    // Where there is nothing to store, an earlier pass may have left this same plan on its way there.
    await (this.#adopt(entry, assessment) ?? context.store.batched(() => Promise.resolve()));
    return assessment;
  }

  /** Stores the end of a write, with the plan that follows from it. */
  async conclude(conclusion: Conclusion): Promise<void> {
    const id = conclusion.due.objectId;
    const entry = this.context.registry.get(id);
    if (!entry)
      return this.context.store.batched((transaction) => storeConclusions(transaction, [{ ...conclusion, basis: "" }]));
    if (conclusion.applied) entry.written(conclusion.applied);
    const assessment = await assess(this.context, entry, await this.#observe(entry));
    this.#schedule(id, retryFor(assessment));
    await this.#adopt(entry, assessment, conclusion);
    if (assessment.wanted === entry.wanted) return;
    // The plan for the newer manifest may have been stored while the write held its reconciliation back.
    entry.forgetStoredPlan();
    this.#expire(id);
  }

  stop(): void {
    this.#stopped = true;
    this.#pace.stop();
    for (const id of this.#retries.keys()) this.#retries.forget(id);
  }

  async #pass(id: string): Promise<Retry> {
    const { registry, store } = this.context;
    const entry = registry.get(id);
    if (!entry || this.#stopped) return { kind: "never" };
    // Outside a slot: objects of one kind then share one list, and a slow list holds up no other kind.
    const inputs = await this.#observe(entry);
    const isOutdated = (): boolean => this.#stopped || registry.get(id)?.wanted !== inputs.wanted;
    if (entry.confirmPlan(inputs) || isOutdated()) return { kind: "as-before" };

    if (inputs.situation.kind === "gone") {
      registry.remove(entry);
      await store.batched((transaction) => forgetGone(transaction, id));
      this.listeners.replanned(entry);
      return { kind: "never" };
    }
    await this.#slots.acquire();
    try {
      await giveWay();
      if (isOutdated()) return { kind: "as-before" };
      const assessment = await assess(this.context, entry, inputs);
      if (isOutdated()) return { kind: "as-before" };
      // Not awaited, so that many plans share a commit. The store keeps their order.
      void this.#adopt(entry, assessment);
      return retryFor(assessment);
    } finally {
      this.#slots.release();
    }
  }

  #schedule(id: string, retry: Retry): void {
    if (retry.kind === "after") this.#retries.schedule(id, retry.ms);
    if (retry.kind === "never") this.#retries.forget(id);
  }

  /** Also follows the object's health, or a write would show as applied beside the health from before it. */
  async #observe(entry: Entry, afresh = false): Promise<Inputs> {
    const { wanted } = entry;
    const situation = await situate(this.context, entry, afresh);
    if (entry.updateHealth(situation)) {
      this.context.store.changes.publish(["health"]);
      this.listeners.fared(entry);
    }
    return { wanted, situation };
  }

  /** Makes this the object's plan. Undefined if the store has it already. */
  #adopt(entry: Entry, assessment: Assessment, conclusion?: Conclusion): Promise<void> | undefined {
    const { wanted, situation, plan, answers } = assessment;
    const before = entry.verdict;
    entry.planned(assessment, plan.verdict, answers.size > 0);
    if (conclusion?.event === "succeed") this.#pace.forget(entry.id);
    else this.#pace.planned(wanted, plan);

    this.listeners.adopting(entry, assessment);
    if (situation.kind === "misplaced") this.listeners.misplaced(wanted.source.name);
    if (situation.kind === "gone") this.#expire(entry.id);
    if (before !== plan.verdict) this.#queueDependants(entry, before === "create");
    const stored = record(this.context, entry, assessment, conclusion)?.then(() => this.listeners.replanned(entry));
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
    this.context.registry.get(id)?.expirePlan();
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

function retryFor({ wanted, plan, doubt, answers }: Assessment): Retry {
  // Read-only credentials are an observer's normal state, not a fault that will pass.
  if (doubt?.cause === "forbidden" && observes(wanted)) return { kind: "never" };
  const refused = answers.has("refused");
  if (doubt || plan.verdict === "unknown" || (refused && plan.verdict === "invalid"))
    return { kind: "after", ms: RETRY_SOON_MS };
  return refused || answers.has("unavailable") ? { kind: "after", ms: RETRY_LATER_MS } : { kind: "never" };
}
