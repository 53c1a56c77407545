import { setTimeout as sleep } from "node:timers/promises";
import type { Client } from "../api/client";
import { describeRef } from "../manifest/identity";
import { isApiError } from "../model/error";
import type { Revision, Step } from "../model/records";
import { withProgress } from "./terminal";

const POLL_MS = 2000;
const REPLACED = { code: 4, message: "A later revision has replaced this one." };

interface Ending {
  code: number;
  message: string;
}

/** `push --wait`. It polls, so that a server that restarts costs only a few unanswered requests. */
export function waitForOutcome(
  client: Client,
  id: string,
  { timeout, health }: { timeout?: number; health: boolean },
): Promise<Ending> {
  const signal = timeout === undefined ? undefined : AbortSignal.timeout(timeout * 1000);
  let status = "Waiting for the server";

  async function poll(): Promise<Ending> {
    while (!signal?.aborted) {
      try {
        const revision = await client("GET /revisions/{id}", { params: { id }, signal });
        const ending = endingOf(revision, health);
        if (ending) return ending;
        const step = revision.steps.find(({ state }) => state === "waiting" || state === "running");
        status = `Waiting: ${statusOf(revision)}${step && step.kind !== "write" ? `. ${describeStep(step)}` : ""}`;
      } catch (error) {
        if (isApiError(error) && error.problem.status < 500 && error.problem.status !== 429) throw error;
        if (!signal?.aborted) status = "Waiting for the server";
      }
      await sleep(POLL_MS, undefined, { signal }).catch(() => undefined);
    }
    return { code: 3, message: `Time ran out. The revision carries on without this command.\n${status}` };
  }
  return withProgress(() => status, poll());
}

/** Such as `2 applied; 3 pending (1 of 2, needs someone from sre)`. */
export function statusOf({ counts, reconciliations }: Revision): string {
  const tally = new Map<string, number>(counts.unknown > 0 ? [["unknown", counts.unknown]] : []);
  for (const row of reconciliations) {
    const standing = standingOf(row);
    tally.set(standing, (tally.get(standing) ?? 0) + 1);
  }
  return [...tally].map(([standing, count]) => `${count} ${standing}`).join("; ");
}

function standingOf({ state, approval }: Revision["reconciliations"][number]): string {
  if (state === "pending" && approval?.needs) return `pending (${approval.needs})`;
  return state === "approved" && approval?.frozen ? `approved (frozen until ${approval.frozen.until})` : state;
}

function describeStep({ title, object, message }: Step): string {
  return [title, object && describeRef(object), message].filter((part) => part !== null).join(": ");
}

/** Null while there is more to wait for. */
export function endingOf(revision: Revision, waitsForHealth: boolean): Ending | null {
  const { current, counts, reconciliations, steps, stoppedAt } = revision;
  const inState = (...states: string[]): Revision["reconciliations"] =>
    reconciliations.filter(({ state }) => states.includes(state));
  const lastWait = steps.findIndex(({ id }) => id === "health");
  // In a revision that was replaced, what never happened shows as skipped too.
  const isWritten = steps.slice(0, lastWait).every(({ state }) => state === "done" || (current && state === "skipped"));
  const isEnough = !waitsForHealth && lastWait >= 0 && isWritten;
  const outcome = isEnough ? "healthy" : revision.outcome;
  if (outcome === "replaced") return REPLACED;
  if (outcome === "waiting" || outcome === "running") return null;
  if (outcome === "failed" && stoppedAt && stoppedAt.kind !== "write")
    return { code: 1, message: `The revision failed. ${describeStep(stoppedAt)}` };

  // What follows a failure or a rejected hook stays approved for good. Drift is outside the steps, and is waited for.
  const isStopped = !isEnough && steps.some(({ state }) => state === "failed" || state === "rejected");
  const open = inState("pending", "approved", "applying").filter(({ object }) => object.hook === null);
  if (!isStopped && open.length > 0) return current ? null : REPLACED;
  const refused = inState("rejected", "failed").map(({ state, object, message }) =>
    `${describeRef(object)}: ${state}. ${message ?? ""}`.trim(),
  );
  if (refused.length > 0) return { code: 1, message: refused.join("\n") };
  if (counts.invalid > 0) return { code: 2, message: "Some objects are invalid. The review page says why." };
  if (outcome === "failed" && stoppedAt) return { code: 1, message: `The revision failed. ${describeStep(stoppedAt)}` };
  if (outcome !== "healthy") return current ? { code: 1, message: `The revision's outcome is ${outcome}.` } : REPLACED;
  // An object is unknown for a while after a restart or in an outage, and may yet turn out to differ.
  if (counts.unknown > 0 && steps.length === 0) return current ? null : REPLACED;
  if (steps.length === 0) return { code: 0, message: "Nothing is left to apply." };
  return { code: 0, message: isEnough ? "All is written. Health was not waited for." : "The revision is healthy." };
}
