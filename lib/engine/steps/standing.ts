import { groupKindOf, type ObjectRef } from "../../manifest/identity";
import type { Health, Step } from "../../model/records";
import type { Member, Unplanned } from "../../store/progress";
import { describeLimit, plural } from "../../text/wording";
import type { Held, PlannedStep } from "./steps-of";

/** What is known just now, beyond the steps themselves. */
export interface Sight {
  now: number;
  limitMs: number;
  /** By object id. */
  hooks: ReadonlyMap<string, Member>;
  unplanned: readonly Unplanned[];
  /** Null for an object that is not waited for, and undefined for one that cannot be seen just now. */
  healthOf(id: string): Health | null | undefined;
  /** By step id. */
  skipped: Readonly<Record<string, string>>;
  isPartial: boolean;
  /** Whether one of the revision's changes is pending or frozen. */
  isUndecided: boolean;
}

export type Standing = Pick<Step, "state"> & Partial<Pick<Step, "message" | "object" | "deadline">>;

/** Puts a time limit on a standing that may last for ever. */
type Stuck = (standing: Standing) => Standing;

type Of<Kind extends PlannedStep["kind"]> = Extract<PlannedStep, { kind: Kind }>;

/** Just after a write, a controller may still report the failure of the rollout before it. */
export const SETTLING_MS = 3000;
/** A short limit is meant for hooks and rollouts, and must not fail a write that only queues. */
const LEAST_PATIENCE_MS = 60_000;
const DONE: Standing = { state: "done" };
const PARTIAL = "Only a part of the revision was approved, so no record says that it is deployed.";

/** How a step stands if its turn has come. `before` is how it was last stored. */
export function standingOf(step: PlannedStep, before: Step | undefined, sight: Sight): Standing {
  const reason = sight.skipped[step.id];
  const skipped: Standing | null = reason === undefined ? null : { state: "skipped", message: reason };
  const stuck: Stuck = (standing) => withPatience(standing, before, sight);
  switch (step.kind) {
    case "write":
      return (
        ofChanges(step, stuck) ?? (step.unplanned.length > 0 ? (skipped ?? ofUnplanned(step.unplanned, stuck)) : DONE)
      );
    case "hook":
      return { ...(skipped ?? ofHook(step, sight, stuck)), object: about(step.id, step.hook.ref) };
    case "health":
      return skipped ?? ofHealth(step, before, sight);
    case "record":
      if (sight.isPartial && before?.state !== "done") return { state: "skipped", message: PARTIAL };
      return skipped ?? asPerformed(before);
    case "cleanup":
      return skipped ?? asPerformed(before);
  }
}

/** It fails so that someone hears of it. What was approved is still tried, and the revision goes on if that succeeds. */
function withPatience(standing: Standing, before: Step | undefined, { now, limitMs }: Sight): Standing {
  const patienceMs = Math.max(limitMs, LEAST_PATIENCE_MS);
  const deadline = before?.deadline ?? new Date(now + patienceMs).toISOString();
  if (now < Date.parse(deadline)) return { ...standing, deadline };
  const message = `Held up for more than ${describeLimit(patienceMs)}. ${standing.message ?? ""}`.trim();
  return { ...standing, state: "failed", message, deadline };
}

/** The runner stores how these two kinds of step went. */
function asPerformed(before: Step | undefined): Standing {
  const hasTried = before && ["done", "failed", "waiting"].includes(before.state);
  return hasTried ? { state: before.state, message: before.message, object: before.object } : { state: "running" };
}

export function about(id: string, { apiVersion, kind, namespace, name }: ObjectRef): Step["object"] {
  return { id, apiVersion, kind, namespace, name };
}

/** Null once each is written or rejected. */
function ofChanges({ changes }: Of<"write">, stuck: Stuck): Standing | null {
  const naming = (state: Step["state"], { objectId, ref, message }: Member): Standing =>
    message === null ? { state } : { state, message, object: about(objectId, ref) };
  const moving = changes.filter(({ state, isFrozen }) => state === "applying" || (state === "approved" && !isFrozen));
  const failed = changes.find(({ state }) => state === "failed");
  if (failed) return naming("failed", failed);
  const heldUp = moving.find(({ message }) => message !== null);
  if (heldUp) return stuck(naming("running", heldUp));
  if (moving.length > 0) return { state: "running" };
  const pending = changes.filter(({ state }) => state === "pending").length;
  if (pending > 0) return { state: "waiting", message: `${plural(pending, "change")} to review.` };
  const frozen = changes.find(({ state }) => state === "approved");
  if (frozen) return naming("waiting", frozen);
  const isAllRejected = changes.length > 0 && changes.every(({ state }) => state === "rejected");
  return isAllRejected ? { state: "skipped", message: "Its changes were rejected." } : null;
}

function ofUnplanned(unplanned: readonly Unplanned[], stuck: Stuck): Standing {
  const first = unplanned.find(({ verdict }) => verdict === "invalid") ?? unplanned[0];
  if (!first) return { state: "running" };
  const cause = { message: first.summary, object: about(first.id, first.ref) };
  return first.verdict === "invalid" ? { state: "failed", ...cause } : stuck({ state: "waiting", ...cause });
}

function ofHook({ id, hook }: Of<"hook">, { hooks, unplanned, isUndecided }: Sight, stuck: Stuck): Standing {
  const member = hooks.get(id);
  if (!member)
    return ofUnplanned(
      unplanned.filter((object) => object.id === id),
      stuck,
    );
  const { state, isFrozen, message } = member;
  if (state === "applied") return DONE;
  if (state === "failed") return { state, message };
  if (state === "rejected") return { state, message: "It was rejected, which stops what follows." };
  if (state === "pending") return { state: "waiting", message: "It waits for approval." };
  if (state === "applying") return { state: "running", message };
  if (isFrozen) return { state: "waiting", message };
  // A policy that trusts a migration has not agreed to the release that it is for.
  if (member.isAutomatic && hook.hook === "pre" && isUndecided)
    return {
      state: "waiting",
      message: "A policy approved it, so it runs once the revision's changes may be written.",
    };
  return stuck({ state: "running", message });
}

/** A wait that has failed stays so, or later writes would go out long after anyone watched. The last has none to hold back. */
function ofHealth({ objects, isLast, rejected }: Of<"health">, before: Step | undefined, sight: Sight): Standing {
  if (before?.state === "done") return DONE;
  if (rejected) {
    const object = about(rejected.objectId, rejected.ref);
    return { state: "rejected", message: "Its change was rejected, which holds back what follows its wave.", object };
  }
  const ailing = objects.flatMap((object) => {
    const health = sight.healthOf(object.id);
    return health === null || isReady(object, health, isLast) ? [] : [{ object, health }];
  });
  const first =
    ailing.find(({ health }) => health?.status === "failed") ?? ailing.find(({ health }) => health) ?? ailing[0];
  if (before?.state === "failed" && (first || !isLast))
    return { state: "failed", message: before.message, object: before.object };
  if (!first) return DONE;

  const object = about(first.object.id, first.object.ref);
  const message = first.health?.message ?? "It cannot be seen just now";
  const startedAt = before?.state === "running" && before.startedAt ? Date.parse(before.startedAt) : sight.now;
  const deadline = startedAt + sight.limitMs;
  if (first.health?.status === "failed" && sight.now >= startedAt + SETTLING_MS)
    return { state: "failed", message, object };
  if (first.health && sight.now >= deadline)
    return { state: "failed", message: `Not healthy within ${describeLimit(sight.limitMs)}: ${message}`, object };
  return { state: "running", message, object, deadline: new Date(deadline).toISOString() };
}

/** A Job that has started counts as healthy. What comes after it needs its result, though. */
function isReady({ ref }: Held, health: Health | undefined, isLast: boolean): boolean {
  if (health?.status !== "current") return false;
  const isComplete = health.conditions.some(({ type, status }) => type === "Complete" && status === "True");
  return isLast || groupKindOf(ref) !== "Job.batch" || isComplete;
}
