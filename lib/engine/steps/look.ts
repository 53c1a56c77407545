import { isDeepStrictEqual } from "node:util";
import type { ReleaseOperation } from "../../kinds/hooks";
import { describeRef } from "../../manifest/identity";
import { DEFAULT_STEP_SECONDS, type Step } from "../../model/records";
import { countVerdicts } from "../../store/facets";
import { isOver } from "../../store/outcomes";
import * as stored from "../../store/progress";
import type { StoredSource } from "../../store/sources";
import type { DueWrite } from "../../store/writes";
import type { Context } from "../context";
import { observes, type Entry } from "../queue/entry";
import type { PlanQueue } from "../queue/plan-queue";
import { releaseOf } from "../release/release-of";
import { cleanUp } from "../write/hook-cleanup";
import type { Clearance, Performed, Release } from "./release";
import { SETTLING_MS, type Sight } from "./standing";
import { stepsOf, type RevisionFacts } from "./steps-of";
import { walk, type Walk } from "./walk";

/** What one look at a revision has found. */
export interface Look {
  /** The ids of the reconciliations whose turn it is. */
  cleared: Set<string>;
  /** The step for which the others wait. */
  stop: Step | undefined;
  /** When to look again, even if nothing tells of a change. */
  againAt: number;
  /** How many objects' health it is waiting for. */
  watched: number;
}

export interface Subject {
  source: StoredSource;
  revisionId: string;
  /** Its approved writes that the write queue has yet to take. */
  fresh: DueWrite[];
  /** Whether a hook that an earlier revision began has yet to end. */
  isBehindHook: boolean;
}

const GO: Clearance = { kind: "go" };
const BEHIND_HOOK: Clearance = { kind: "wait", reason: "A hook of an earlier revision is still running." };
export const AGAIN_MS = { wait: 2000, refuse: 30_000 };

/** Takes a revision's steps as far as they go now, and stores its place. Null for one that changes nothing. */
export async function lookAt(context: Context, planQueue: PlanQueue, subject: Subject): Promise<Look | null> {
  const { store } = context;
  const { source, revisionId } = subject;
  let saved = await stored.findProgress(store, revisionId);
  let members = await stored.membersOf(store, revisionId);
  const inherited = saved ? saved.memory.inherited : await stored.lastHandover(store, source.name);
  const hasNoSteps = (): boolean => !saved && !inherited && members.every(({ state }) => state === "applied");
  if (hasNoSteps()) return null;

  const release = await releaseOf(context, source, revisionId);
  const drift = saved ? [] : (await release.driftAmong(members)).map(({ id }) => id);
  if (drift.length > 0) {
    await store.batched((transaction) => stored.markPuttingBack(transaction, drift));
    members = await stored.membersOf(store, revisionId);
    if (hasNoSteps()) return null;
  }
  let place: Pick<stored.Progress, "steps" | "memory"> = saved ?? {
    steps: [],
    memory: { operation: await operationOf(context, source, release, inherited), inherited, called: [], skipped: {} },
  };
  const walkOn = await walker(context, source, release);
  const save = async ({ progress }: Walk): Promise<void> => {
    if (!isDeepStrictEqual(progress, saved))
      await store.batched((transaction) => stored.saveProgress(transaction, revisionId, progress));
    place = saved = progress;
  };

  let clearance = subject.isBehindHook ? BEHIND_HOOK : GO;
  let walked = await walkOn(members, place, clearance);
  const isFresh = new Set(subject.fresh.map(({ id }) => id));
  const isAboutToWrite = walked.turns.some((turn) => turn.members.some(({ id }) => isFresh.has(id)));
  if (clearance === GO && (!saved || isAboutToWrite || saved.steps.some(({ kind }) => kind === "check"))) {
    clearance = await release.check();
    if (clearance.kind !== "go") walked = await walkOn(members, place, clearance);
  }

  const astray = hooksAstray(context.registry.inSource(source.name), walked.progress.memory.called, members);
  if (astray.length > 0) {
    await save(walked);
    await planQueue.catchUp(astray);
    members = await stored.membersOf(store, revisionId);
    walked = await walkOn(members, place, clearance);
  }

  const tried = new Set<string>();
  for (;;) {
    const turn = walked.turns.find(({ step, state }) => isPerformed(step) && state !== "failed" && !tried.has(step.id));
    if (!turn) break;
    const { step } = turn;
    tried.add(step.id);
    const ran =
      step.kind === "cleanup" ? step.hooks.flatMap(({ id }) => members.filter(({ objectId }) => objectId === id)) : [];
    const result = await (step.kind === "record" && release.record
      ? release.record(place.memory.operation)
      : cleanUp(context, source, ran));
    const steps = walked.progress.steps.map((each) => (each.id === step.id ? withResult(each, result) : each));
    walked = await walkOn(members, { steps, memory: walked.progress.memory }, clearance);
  }
  await save(walked);
  return lookOf(walked, clearance);
}

function isPerformed({ kind }: Pick<Step, "kind">): boolean {
  return kind === "cleanup" || kind === "record";
}

function withResult(step: Step, result: Performed): Step {
  if (result.kind === "done") return { ...step, state: "done", message: result.message ?? null, endedAt: null };
  return { ...step, state: result.kind === "wait" ? "waiting" : "failed", message: result.reason };
}

async function operationOf(
  { store }: Context,
  source: StoredSource,
  release: Release,
  inherited: stored.Handover | null,
): Promise<ReleaseOperation> {
  const recorded = await release.operation();
  if (recorded !== null) return recorded;
  if (inherited?.isInstalling) return "install";
  const counts = await countVerdicts(store, source.name);
  const existing = counts["in-sync"] + counts.update + counts.recreate + counts.delete + counts.orphaned;
  return existing > 0 ? "upgrade" : "install";
}

/** Gathers what `stepsOf` and `walk` go by. */
async function walker(
  { store, registry, cluster }: Context,
  source: StoredSource,
  release: Release,
): Promise<
  (members: stored.Member[], place: Pick<stored.Progress, "steps" | "memory">, clearance: Clearance) => Promise<Walk>
> {
  const held = registry
    .inSource(source.name)
    .filter(({ wanted }) => wanted.claim !== null && !observes(wanted))
    .map(({ wanted: { id, ref, manifest, hook = null } }) => ({ id, ref, manifest, hook }));
  const hasHooks = held.some(({ hook }) => hook !== null);
  const chartDefinitions = hasHooks ? await stored.chartDefinitionsIn(store, source.name) : [];

  return async (members, place, clearance) => {
    const { operation, inherited, skipped } = place.memory;
    const changes = members.filter(({ hook }) => hook === null);
    const unplanned = await stored.unplannedIn(store, source.name);
    const facts: RevisionFacts = {
      ...{ operation, held, changes, unplanned, chartDefinitions },
      inherited: inherited?.objectIds ?? [],
      changesSomething: changes.some(({ state }) => state !== "rejected") || (inherited?.isUnfinished ?? false),
      hasRecord: release.record !== null,
    };
    const sight: Sight = {
      ...{ unplanned, skipped },
      now: Date.now(),
      limitMs: (source.stepTimeoutSeconds ?? DEFAULT_STEP_SECONDS) * 1000,
      hooks: new Map(members.filter(({ hook }) => hook !== null).map((member) => [member.objectId, member])),
      isPartial: changes.some(({ state }) => state === "rejected"),
      isUndecided: changes.some(({ state, isFrozen }) => state === "pending" || (state === "approved" && isFrozen)),
      healthOf(id) {
        const entry = registry.get(id);
        if (!entry || entry.verdict === "skipped") return null;
        // Time must not run out on an object only because the cluster cannot be seen.
        return cluster.problem() === null ? entry.health : undefined;
      },
    };
    return walk(stepsOf(facts), sight, place, clearance);
  };
}

/** The hooks whose plans do not yet follow from whether they are called. */
function hooksAstray(entries: Entry[], called: string[], members: stored.Member[]): string[] {
  return entries
    .filter(({ id, wanted, verdict }) => {
      if (!wanted.hook || wanted.claim === null) return false;
      const state = members.find(({ objectId }) => objectId === id)?.state;
      if (called.includes(id)) return state === undefined;
      return verdict !== "skipped" && state !== "applied" && state !== "applying";
    })
    .map(({ id }) => id);
}

function lookOf({ progress, turns }: Walk, clearance: Clearance): Look {
  const stop = progress.steps.find((step) => !isOver(step));
  const settledAt = stop?.kind === "health" && stop.startedAt ? Date.parse(stop.startedAt) + SETTLING_MS : 0;
  const times = [
    settledAt > Date.now() - AGAIN_MS.wait ? Math.max(settledAt, Date.now() + AGAIN_MS.wait / 2) : Infinity,
    stop?.deadline && stop.state !== "failed"
      ? Math.max(Date.parse(stop.deadline), Date.now() + AGAIN_MS.wait / 2)
      : Infinity,
    stop?.kind === "check" && clearance.kind !== "go" ? Date.now() + AGAIN_MS[clearance.kind] : Infinity,
    turns.some(({ step, state }) => isPerformed(step) && state === "waiting") ? Date.now() + AGAIN_MS.wait : Infinity,
  ];
  return {
    stop,
    cleared: new Set(turns.flatMap(({ members }) => members.map(({ id }) => id))),
    againAt: Math.min(...times),
    watched: turns.reduce((sum, { step }) => sum + (step.kind === "health" ? step.objects.length : 0), 0),
  };
}

/** What an approved change says while it is not its turn. Whoever sees the change may not see another namespace. */
export function describeWait(stop: Step | undefined, { ref }: DueWrite): string {
  if (!stop) return "It runs only if a step of its revision fails.";
  const named = stop.kind === "hook" && stop.object?.namespace === ref.namespace ? ` ${describeRef(stop.object)}` : "";
  const state = { failed: ", which has failed", rejected: ", which was rejected" }[stop.state as string] ?? "";
  const reason = stop.kind === "check" ? ` ${stop.message ?? ""}` : "";
  return `Waits for the step "${stop.title}${named}"${state}.${reason}`;
}
