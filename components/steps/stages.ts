import type { Revision, Step } from "@/lib/model/records";

/** One link of the timeline: a step, or the hooks of one event that follow each other. */
export interface Stage extends Pick<Step, "id" | "title" | "state"> {
  detail: string | null;
}

export function stagesOf(steps: readonly Step[]): Stage[] {
  const runs: [Step, ...Step[]][] = [];
  for (const step of steps) {
    const run = runs.at(-1);
    if (step.kind === "hook" && run?.[0].title === step.title) run.push(step);
    else runs.push([step]);
  }
  return runs.map((run) => {
    const [{ id, title, kind, object }] = run;
    const state = run.find((step) => !isOver(step))?.state ?? (run.some(isDone) ? "done" : "skipped");
    if (run.length > 1) return { id, title: `${title}s`, state, detail: `${run.filter(isDone).length}/${run.length}` };
    return { id, title, state, detail: kind === "hook" ? (object?.name ?? null) : null };
  });
}

function isOver(step: Step): boolean {
  return isDone(step) || step.state === "skipped";
}

function isDone({ state }: Step): boolean {
  return state === "done";
}

/** Not while all that lies ahead is to write the changes and see them healthy, which goes without saying. */
export function isWorthShowing({ steps }: Pick<Revision, "steps">): boolean {
  return steps.some((step, index) =>
    step.kind === "write" ? !awaitsReview(step) : step.id !== "health" || step.state !== "upcoming" || index === 0,
  );
}

/** The rows below say so already. */
function awaitsReview({ state, reconciliationIds, kind, actions }: Step): boolean {
  return state === "waiting" && reconciliationIds.length > 0 && (kind === "hook" || actions.length === 0);
}

/** The steps that need a sentence: where the revision stands, and what was left out on the way. */
export function stepsToExplain({
  steps,
  stoppedAt,
  current,
}: Pick<Revision, "steps" | "stoppedAt" | "current">): Step[] {
  return steps.filter((step) => {
    if (isOver(step)) return step.message !== null && current;
    if (step.state === "running") return step.kind === "hook" || step.kind === "health";
    return step.id === stoppedAt?.id || (step.state !== "upcoming" && !awaitsReview(step));
  });
}
