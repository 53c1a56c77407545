import { setTimeout as sleep } from "node:timers/promises";
import type { Client } from "../api/client";
import { describeRef } from "../manifest/identity";
import { isApiError } from "../model/error";
import type { Revision } from "../model/records";
import { withProgress } from "./terminal";

const POLL_MS = 2000;

interface Outcome {
  code: number;
  message: string;
}

/** Polls, so that a server that restarts costs only a few unanswered requests. */
export function waitForOutcome(client: Client, id: string, seconds: number | undefined): Promise<Outcome> {
  const signal = seconds === undefined ? undefined : AbortSignal.timeout(seconds * 1000);
  let status = "Waiting for the server";

  async function poll(): Promise<Outcome> {
    while (!signal?.aborted) {
      try {
        const revision = await client("GET /revisions/{id}", { params: { id }, signal });
        const outcome = outcomeOf(revision);
        if (outcome) return outcome;
        status = `Waiting: ${statusOf(revision)}`;
      } catch (error) {
        if (isApiError(error) && error.problem.status < 500 && error.problem.status !== 429) throw error;
        if (!signal?.aborted) status = "Waiting for the server";
      }
      await sleep(POLL_MS, undefined, { signal }).catch(() => undefined);
    }
    return { code: 3, message: `Time ran out. The revision stays open for review.\n${status}` };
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

function outcomeOf({ current, counts, reconciliations }: Revision): Outcome | null {
  const inState = (...states: string[]): Revision["reconciliations"] =>
    reconciliations.filter(({ state }) => states.includes(state));
  const isDone = inState("applied", "resolved").length === reconciliations.length;
  if (!current && !isDone) return { code: 4, message: "A later revision has replaced this one." };
  if (inState("pending", "approved", "applying").length > 0) return null;
  const refused = inState("rejected", "failed").map(({ state, object, message }) =>
    `${describeRef(object)}: ${state}. ${message ?? ""}`.trim(),
  );
  if (refused.length > 0) return { code: 1, message: refused.join("\n") };
  if (counts.invalid > 0) return { code: 2, message: "Some objects are invalid. The review page says why." };
  // An object is unknown for a while after a restart or in an outage, and may yet turn out to differ.
  if (counts.unknown > 0) return current ? null : { code: 4, message: "A later revision has replaced this one." };
  return { code: 0, message: "Nothing is left to apply." };
}
