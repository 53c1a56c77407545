import { once, setMaxListeners } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import type { Logger } from "pino";
import type { Cluster } from "../cluster/cluster";
import { NO_ACCESS } from "../config/fetch-access";
import { Keeper, type Discovering } from "../discovery/keeper";
import type { Fights } from "../fights/sighting";
import { followHeld } from "../gate/settle";
import { ApiError } from "../model/error";
import type { Reach } from "../model/may";
import type {
  Health,
  Identity,
  KeepRequest,
  RulePreview,
  RulesEdit,
  SettingsPreview,
  SourceRules,
  SourceSettings,
  Trial,
} from "../model/records";
import type { Plan } from "../plan/types";
import { enforce } from "../review/enforce";
import { retryStep, skipStep, type StepAddress } from "../review/steps";
import { recordExpiries, withEdit, withRule } from "../sources/rules";
import { Fetcher } from "../sources/remotes/fetcher";
import { Sources } from "../sources/sources";
import { idsToJudge } from "../store/approvals";
import { nameOf, type Actor } from "../store/audit";
import type { AtHand } from "../store/desired";
import { allSources } from "../store/sources";
import type { Store } from "../store/store";
import { markedWriters } from "../store/writers";
import type { ClusterMemory } from "./cluster-memory";
import type { Context, EngineStats } from "./context";
import { followMarks } from "./follow-marks";
import { previewRef, type RefPreview, type RefRequest } from "./preview/ref";
import { previewRule } from "./preview/rule";
import { previewPush, previewSettings } from "./preview/source";
import type { StartEngine, TrialRequest } from "./preview/trial";
import { holdingsIn } from "./queue/discovered";
import { FindingsRecorder } from "./queue/findings";
import { PlanQueue } from "./queue/plan-queue";
import { readingAhead } from "./queue/read-ahead";
import { Registry } from "./queue/registry";
import { reportUpdate } from "./queue/report-update";
import { Runner } from "./steps/runner";
import { WriteQueue } from "./write/write-queue";

/** One cluster's. But for the last two, its methods are async and take and give plain data: see `EngineCalls`. */
export interface Engine {
  readonly sources: Pick<
    Sources,
    "put" | "suspend" | "delete" | "push" | "rollBack" | "refresh" | "poke" | "stepsOfTrial"
  >;
  readonly previewSettings: (source: string, settings: SourceSettings) => Promise<SettingsPreview>;
  readonly editRules: (source: string, edit: RulesEdit, by: Actor) => Promise<SourceRules>;
  readonly addRule: (source: string, rule: Parameters<typeof withRule>[1], by: Actor) => Promise<SourceRules>;
  /** Forgets a source that another cluster's engine has taken. */
  readonly letGo: (source: string) => Promise<void>;
  readonly previewPush: (request: Omit<TrialRequest, "settings">, reach: Reach) => Promise<Trial>;
  readonly previewRef: (request: RefRequest, reach?: Reach | null) => Promise<RefPreview>;
  readonly previewRule: (source: string, request: KeepRequest) => Promise<RulePreview>;
  /** From the watches, at no cost. */
  readonly healthOf: (objectIds: string[]) => Promise<[string, Health][]>;
  /** For an object whose stored plan is brief. Null if the store now has another. */
  readonly planInFull: (objectId: string) => Promise<Plan | null>;
  readonly retryStep: (step: StepAddress, by: Identity) => Promise<void>;
  readonly skipStep: (step: StepAddress, by: Identity, reason: string) => Promise<void>;
  /** Accepts the cluster that now answers to the name. Does nothing if that is the known one. */
  readonly confirmCluster: (by: Actor) => Promise<void>;
  readonly stats: () => Promise<EngineStats>;
  /** Nothing is written until this is called, so that sources can first withdraw what an earlier run approved. */
  startWriting(): void;
  /** Waits for writes in flight. The cluster and the store stay open. */
  stop(): Promise<void>;
}

const TICK_MS = 1000;

/** Resolves once stored work is loaded. Plans then catch up by themselves, so a cluster that is down delays nothing. */
export async function startEngine({
  store,
  cluster,
  log,
  fetcher = new Fetcher(NO_ACCESS),
  fights,
  outer,
  memory,
  discovering,
}: {
  discovering?: Discovering | undefined;
  /** That by which `cluster` recognises its server. */
  memory?: ClusterMemory;
  /** For a trial: the registry of the engine that runs it. */
  outer?: Registry;
  /** Shared by all engines, and closed by whoever made it. */
  fetcher?: Fetcher;
  fights?: Fights;
  store: Store;
  cluster: Cluster;
  log: Logger;
}): Promise<Engine> {
  const stopping = new AbortController();
  setMaxListeners(Infinity, stopping.signal);
  const misplaced = new Set<string>();

  const registry = new Registry(
    store,
    cluster,
    {
      watched: (id, update) => planQueue.watched(id, update),
      updated: (wanted, before, after) => reportUpdate({ fights }, wanted, before, after),
      expired: (ids) => void planQueue.queueAll(ids),
      lapsed: (source, rules) =>
        void recordExpiries(store, source, rules).catch((err: unknown) =>
          log.error({ err, source }, "Could not record a rule's expiry"),
        ),
    },
    outer,
  );
  const startTrial: StartEngine = (parts) => startEngine({ ...parts, outer: registry });
  const context = { store, cluster, registry, log, fights, writes: { applied: 0, failed: 0, deferred: 0 } };
  const findings = new FindingsRecorder(context, (source, ending) => sources.endRules(source, ending));
  const planQueue: PlanQueue = new PlanQueue(context, {
    adopting: (entry, assessment) => findings.note(entry, assessment),
    replanned({ id, wanted }) {
      writeQueue.nudge(id);
      runner.replanned(wanted.source.name);
    },
    fared: ({ wanted }) => runner.fared(wanted.source.name),
    misplaced: placeAgain,
  });
  const writeQueue = new WriteQueue(context, planQueue, (source) => runner.wake(source));
  const runner: Runner = new Runner(context, planQueue, writeQueue, stopping.signal);
  const interruptible: Cluster = {
    ...cluster,
    resolve: (kind) => untilStopped(() => cluster.resolve(kind)),
    actingAs(account) {
      const acting = cluster.actingAs(account);
      return { ...acting, get: (path, accept) => untilStopped(() => acting.get(path, accept)) };
    },
  };
  const sources: Sources = new Sources({
    store,
    cluster: interruptible,
    fetcher,
    log,
    signal: stopping.signal,
    follower: {
      follow,
      followAfter: (source, draft, save) =>
        readingAhead(interruptible, source, draft?.arrivals ?? [], () =>
          save().then(() => follow(source.name, draft?.atHand)),
        ),
      reread: (name) =>
        untilStopped(async () => {
          await cluster.reloadCatalog();
          const entries = registry.inSource(name);
          await cluster
            .actingAs(entries[0]?.wanted.source.serviceAccount)
            .reread(entries.flatMap(({ watchedRef }) => watchedRef ?? []));
          for (const entry of entries) entry.distrustAnswers();
          await runner.after(name, () => planQueue.catchUp(entries.map(({ id }) => id)));
        }),
    },
  });

  const keeperParts = { store, cluster: interruptible, sources, holdings: holdingsIn(registry), log };
  const keeper = new Keeper({ ...keeperParts, signal: stopping.signal }, discovering);

  async function load(source: string, atHand?: AtHand): Promise<string[]> {
    const affected = await registry.load(source, atHand);
    keeper.poke();
    return affected;
  }

  function follow(source: string, atHand?: AtHand): Promise<void> {
    return untilStopped(() => runner.after(source, async () => planQueue.catchUp(await load(source, atHand))));
  }

  /** A caller does not wait out a slow API server once the engine is stopping. */
  async function untilStopped<Result>(work: () => Promise<Result>): Promise<Result> {
    const { signal } = stopping;
    signal.throwIfAborted();
    const over = new AbortController();
    const result = work();
    await Promise.race([result, once(signal, "abort", { signal: over.signal })]).finally(() => over.abort());
    signal.throwIfAborted();
    return result;
  }

  function placeAgain(source: string): void {
    if (misplaced.has(source)) return;
    misplaced.add(source);
    sources
      .placeAgain(source)
      .catch((error: unknown) => {
        if (!stopping.signal.aborted) log.error({ source, err: error }, "A source's objects could not be placed again");
      })
      .finally(() => misplaced.delete(source));
  }

  async function confirmCluster(by: Actor): Promise<void> {
    const recheck = (): Promise<string | null> => {
      cluster.identity.doubt();
      return untilStopped(() => cluster.identity.obstacle("write"));
    };
    const obstacle = await recheck();
    if (obstacle === null) return;
    if (obstacle !== memory?.unconfirmed)
      throw new ApiError("unavailable", `A cluster must answer to be confirmed. ${obstacle}`);
    await memory.confirm(by, () => writeQueue.drain());
    for (const entry of registry.all()) {
      entry.forgetStoredPlan();
      entry.distrustAnswers();
    }
    await recheck();
  }

  function queueAll(): void {
    void planQueue.queueAll(registry.all().map(({ id }) => id));
  }

  // Following starts first, so that no mark falls between the two.
  const marking = followMarks(context, planQueue, stopping.signal);
  registry.mark(await markedWriters(store));
  // Every source is loaded before any is planned, or a second claim could pass for the first.
  for (const { name } of await allSources(store)) await registry.load(name);
  queueAll();
  for (const source of await allSources(store)) if (source.cluster === cluster.name) sources.resume(source);
  cluster.onChange((what) => {
    if (stopping.signal.aborted) return;
    if (what === "health" && cluster.problem() === null) planQueue.retryNow();
    keeper.poke("kinds");
    queueAll();
  });
  let writing: Promise<unknown> | undefined;

  return {
    sources,
    previewPush: (request, reach) => previewPush(startTrial, cluster, store, request, reach),
    previewSettings: async (source, settings) =>
      previewSettings(startTrial, context, source, settings, await sources.trial(source, settings)),
    previewRef: (request, reach) => previewRef(startTrial, { store, cluster, sources }, request, reach ?? null),
    previewRule: (source, request) => previewRule(context, source, request),
    editRules: (source, edit, by) => sources.changeRules(source, by, (lists) => withEdit(lists, edit, nameOf(by))),
    addRule: (source, rule, by) => sources.changeRules(source, by, (lists) => withRule(lists, rule, nameOf(by))),
    letGo: async (source) => void planQueue.queueAll(await load(source)),
    healthOf: (ids) =>
      Promise.resolve(
        ids.flatMap((id): [string, Health][] => {
          const health = registry.get(id)?.health;
          return health ? [[id, health]] : [];
        }),
      ),
    planInFull: (id) => untilStopped(() => planQueue.planInFull(id)),
    retryStep: (step, by) => untilStopped(() => runner.between(step.source, () => retryStep(store, by, step))),
    skipStep: (step, by, reason) =>
      untilStopped(() => runner.between(step.source, () => skipStep(store, by, step, reason))),
    confirmCluster,
    stats: () => Promise.resolve({ planning: planQueue.backlog, watches: cluster.watches(), writes: context.writes }),
    startWriting() {
      if (!writing) void followHeld(context, stopping.signal);
      // It is not waited for at a stop, since it may be in the middle of a slow list.
      if (!writing) void keeper.run();
      writing ??= Promise.all([runner.run(), followClock(context, stopping.signal)]);
    },
    async stop() {
      stopping.abort(new ApiError("unavailable", "The server is stopping. Planning carries on when it starts again."));
      planQueue.stop();
      await Promise.all([writeQueue.stop(), sources.stop(), marking, writing]);
      for (const entry of registry.all()) registry.remove(entry);
    },
  };
}

/** Judges again whatever the clock has overtaken: an approval expires, or a freeze starts or ends. Never rejects. */
async function followClock({ store, cluster, log }: Context, signal: AbortSignal): Promise<void> {
  while (await sleep(TICK_MS, true, { signal, ref: false }).catch(() => false)) {
    try {
      const ids = await idsToJudge(store, { cluster: cluster.name, at: new Date() });
      // In one transaction, so that the write queue sees a thawed batch whole, and keeps its order.
      if (ids.length > 0) await store.transaction((transaction) => enforce(transaction, ids));
    } catch (error) {
      log.error({ err: error }, "Policies could not be judged again");
    }
  }
}
