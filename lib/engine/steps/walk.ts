import type { RevisionOutcome, Step } from "../../model/records";
import { isOver } from "../../store/outcomes";
import type { Handover, Member, Memory, Progress } from "../../store/progress";
import type { Clearance } from "./release";
import { standingOf, type Sight, type Standing } from "./standing";
import type { PlannedStep, stepsOf } from "./steps-of";

export interface Walk {
  progress: Progress;
  /** The step whose turn it is, unless a check stands in its way, and one that follows from its failure. */
  turns: { step: PlannedStep; state: Step["state"]; members: Member[] }[];
}

/** Goes through a revision's steps as far as they are over. It is pure, and what it gives is what the runner stores. */
export function walk(
  { steps: planned, onFailure }: ReturnType<typeof stepsOf>,
  sight: Sight,
  { steps: stored, memory }: Pick<Progress, "steps" | "memory">,
  clearance: Clearance,
): Walk {
  const before = new Map(stored.map((step) => [step.id, step]));
  const shown = (list: PlannedStep[], isReached: boolean): Step[] => {
    let hasTurn = isReached;
    return list.map((step) => {
      const standing = standingOf(step, before.get(step.id), sight);
      // A wait says nothing before its turn, and begins again if a step before it does.
      const stands = hasTurn || (isOver(standing) && (step.kind !== "health" || standing.state === "skipped"));
      hasTurn &&= isOver(standing);
      const upcoming: Standing = { state: "upcoming", object: step.kind === "hook" ? standing.object : null };
      return described(step, stands ? standing : upcoming, before.get(step.id), sight);
    });
  };

  const steps = shown(planned, true);
  const at = steps.findIndex((step) => !isOver(step));
  const [step, first] = [planned[at], steps[at]];
  if (step && first && clearance.kind !== "go" && isHeldBack(step, first, sight)) {
    const standing: Standing = { state: clearance.kind === "wait" ? "waiting" : "failed", message: clearance.reason };
    const check = timed({ ...CHECK, ...standing }, before.get(CHECK.id), sight.now);
    steps.splice(at, 1, check, { ...first, state: "upcoming", message: null, startedAt: null, deadline: null });
  }
  const stop = steps[at];
  const isRejected = stop ? stop.state === "rejected" : sight.isPartial;
  const outcome = isRejected ? "rejected" : ((stop?.state ?? "healthy") as RevisionOutcome);
  const hasFailed = outcome === "failed" && stop?.kind !== "check";
  const afterwards = shown(onFailure, hasFailed).filter((each) => stop !== undefined || each.state === "done");
  const all = [...steps, ...afterwards];

  const turns = [...planned, ...onFailure].flatMap((each) => {
    const state = all.find(({ id }) => id === each.id)?.state ?? "upcoming";
    if (state === "upcoming" || isOver({ state }) || (each.kind === "hook" && state === "waiting")) return [];
    return [{ step: each, state, members: membersIn(each, sight) }];
  });
  const called = all.filter((each) => each.kind === "hook" && each.state !== "skipped").map(({ id }) => id);
  return {
    turns,
    progress: {
      outcome,
      steps: [...leftOver(stored, all, sight), ...all],
      memory: { ...memory, called },
      handover: handoverOf(planned, steps, memory, sight),
      alert: stop ? alertOf(stop, planned, sight) : null,
    },
  };
}

/** A hook that has begun stays on record, even if the changes for which it ran are rejected afterwards. */
function leftOver(stored: Step[], steps: Step[], { hooks, now }: Sight): Step[] {
  return stored.flatMap((step) => {
    const state = steps.some(({ id }) => id === step.id) ? undefined : hooks.get(step.id)?.state;
    if (state !== "applied" && state !== "applying") return [];
    return timed({ ...step, state: state === "applied" ? "done" : "running", message: null, actions: [] }, step, now);
  });
}

const CHECK: Step = {
  id: "check",
  kind: "check",
  title: "Check that the release may be written",
  state: "waiting",
  object: null,
  message: null,
  reconciliationIds: [],
  startedAt: null,
  endedAt: null,
  deadline: null,
  actions: [],
};

/** What has failed, or is being written, says more than a check would. */
function isHeldBack(step: PlannedStep, { state }: Step, sight: Sight): boolean {
  if (step.kind === "write") return state !== "failed" || step.changes.some((change) => change.state === "approved");
  return step.kind === "hook" && ["pending", "approved"].includes(sight.hooks.get(step.id)?.state ?? "");
}

function membersIn(step: PlannedStep, { hooks }: Sight): Member[] {
  const hook = hooks.get(step.id);
  return step.kind === "write" ? step.changes : hook ? [hook] : [];
}

function described(step: PlannedStep, standing: Standing, before: Step | undefined, sight: Sight): Step {
  const { id, kind, title } = step;
  const { state, object = null, message = null, deadline = null } = standing;
  const members = membersIn(step, sight);
  const reconciliationIds = members.map((member) => member.id);
  const actions = actionsOf(step, state, members);
  return timed(
    { ...CHECK, id, kind, title, state, object, message, deadline, reconciliationIds, actions },
    before,
    sight.now,
  );
}

function timed(step: Step, before: Step | undefined, now: number): Step {
  if (step.state === "upcoming") return step;
  const time = new Date(now).toISOString();
  const isAgain = step.state === "running" && before?.state !== "running";
  const hasEnded = step.state !== "waiting" && step.state !== "running";
  return {
    ...step,
    startedAt: isAgain ? time : (before?.startedAt ?? time),
    endedAt: hasEnded ? ((before?.state === step.state ? before.endedAt : null) ?? time) : null,
  };
}

function actionsOf(step: PlannedStep, state: Step["state"], members: Member[]): Step["actions"] {
  if (isOver({ state })) return [];
  const has = (...states: Member["state"][]): boolean => members.some((member) => states.includes(member.state));
  if (step.kind === "hook") return has("applying") ? [] : has("failed") ? ["retry", "skip"] : ["skip"];
  if (state === "upcoming") return [];
  if (step.kind !== "write") return state === "failed" ? ["retry", "skip"] : ["skip"];
  // A change is passed over by rejecting it. An object with no plan has nothing to reject.
  return has("failed") ? ["retry"] : has("pending", "approved", "applying") ? [] : ["skip"];
}

/** A revision that nobody has looked at is news already. A hook is news once it alone holds up what was approved. */
function alertOf(stop: Step, planned: PlannedStep[], sight: Sight): string | null {
  if (stop.state === "failed") return `failed ${stop.id} ${stop.endedAt ?? ""}`;
  if (stop.kind !== "hook" || sight.hooks.get(stop.id)?.state !== "pending") return null;
  const members = planned.flatMap((step) => membersIn(step, sight));
  return members.some(({ state }) => state === "approved" || state === "applied") ? `waiting ${stop.id}` : null;
}

function handoverOf(
  planned: PlannedStep[],
  steps: Step[],
  { inherited, operation }: Memory,
  sight: Sight,
): Handover | null {
  const written = planned
    .flatMap((step) => (step.kind === "write" ? step.changes : []))
    .filter(({ state }) => state === "applied" || state === "applying");
  const isOwed = (step: Step): boolean =>
    step.kind === "record"
      ? step.state !== "done" && !(step.id in sight.skipped)
      : step.kind === "hook" && !isOver(step);
  const isUnfinished = (written.length > 0 || (inherited?.isUnfinished ?? false)) && steps.some(isOwed);
  const objectIds = steps.every(isOver)
    ? []
    : [...new Set([...written.map(({ objectId }) => objectId), ...(inherited?.objectIds ?? [])])];
  const isFirstHook = ({ id }: Step): boolean => sight.hooks.get(id)?.hook === "pre";
  const isInstalling = operation === "install" && steps.some((step) => isFirstHook(step) && !isOver(step));
  return isUnfinished || objectIds.length > 0
    ? { objectIds, isUnfinished, ...(isInstalling && { isInstalling }) }
    : null;
}
