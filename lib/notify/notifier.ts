import { createHmac } from "node:crypto";
import type { Logger } from "pino";
import { backOff, pause } from "../async/pause";
import { readSecret } from "../config/credentials";
import type { Destination } from "../config/notifications";
import { FetchError } from "../model/error";
import { claimLetter, firstLetter, keepLettersFor, putOff, removeLetter, type Letter } from "../store/notifications";
import type { Store } from "../store/store";
import { gather } from "./gather";
import { slackMessage, type Notice } from "./notice";

const PACE_MS = 2000;
/** News that was held back comes due without any change. */
const IDLE_PACE_MS = 20_000;

interface Parts {
  store: Store;
  log: Logger;
  destinations: Destination[];
  /** Where links lead. */
  origin: string;
}

/** Gives the function that stops it. Each destination has a loop of its own, so one that hangs delays no other. */
export async function startNotifier({ store, log, destinations, origin }: Parts): Promise<() => Promise<void>> {
  if (destinations.length === 0) return () => Promise.resolve();
  const names = destinations.map(({ name }) => name);
  await store.transaction((transaction) => keepLettersFor(transaction, names));

  const stopping = new AbortController();
  const { signal } = stopping;
  async function repeat(step: () => Promise<void>): Promise<void> {
    while (!signal.aborted) {
      await step().catch((error: unknown) => log.error({ err: error }, "Notifications are held up"));
      await pause(PACE_MS, signal);
    }
  }
  let gatherAt = 0;
  async function noteChanges(): Promise<void> {
    for await (const { topics } of store.changes.follow(signal)) if (topics.length > 0) gatherAt = 0;
  }
  const loops = [
    noteChanges(),
    repeat(async () => {
      if (Date.now() < gatherAt) return;
      gatherAt = Date.now() + IDLE_PACE_MS;
      await gather(store, destinations, origin);
    }),
    ...destinations.map((destination) => repeat(() => deliver(store, destination, log, signal))),
  ];
  return async () => {
    stopping.abort();
    await Promise.all(loops);
  };
}

const LONGEST_WAIT_MS = 15 * 60_000;
const GIVE_UP_MS = 24 * 60 * 60_000;

const TIMEOUT_MS = 10_000;

/** No `reason` holds the address, which may be a secret, or anything that the receiver said. */
type Outcome =
  { kind: "delivered" } | { kind: "retry"; reason: string; afterMs?: number } | { kind: "refused"; reason: string };

/** These are about the letter itself, which would hold up all behind it. */
const HOPELESS = [400, 413, 422];

/** Sends a destination the letters that are due, until one fails. */
async function deliver(store: Store, destination: Destination, log: Logger, signal: AbortSignal): Promise<void> {
  while (!signal.aborted) {
    const letter = await firstLetter(store, destination.name);
    if (!letter || Date.parse(letter.due_at) > Date.now()) return;
    // If this process dies while it sends, the letter comes due again by itself.
    const held = new Date(Date.now() + 3 * TIMEOUT_MS);
    if (!(await store.transaction((transaction) => claimLetter(transaction, letter, held)))) return;

    const outcome = await send(destination, letter, signal);
    const context = { destination: destination.name, delivery: letter.id };
    if (outcome.kind === "retry" && Date.parse(letter.created_at) + GIVE_UP_MS > Date.now()) {
      const waitMs = Math.min(
        Math.max(outcome.afterMs ?? 0, backOff(letter.attempts + 3, LONGEST_WAIT_MS)),
        LONGEST_WAIT_MS,
      );
      log.warn({ ...context, reason: outcome.reason }, "A notification was not delivered, and will be tried again");
      return store.transaction((transaction) => putOff(transaction, letter.id, new Date(Date.now() + waitMs)));
    }
    if (outcome.kind !== "delivered") log.error({ ...context, reason: outcome.reason }, "A notification was given up");
    await store.transaction((transaction) => removeLetter(transaction, letter.id));
  }
}

async function send(destination: Destination, letter: Letter, signal: AbortSignal): Promise<Outcome> {
  const timeout = AbortSignal.timeout(TIMEOUT_MS);
  try {
    const url = typeof destination.url === "string" ? destination.url : await readSecret(destination.url);
    const { body, headers } = await envelopeOf(destination, letter);
    const response = await fetch(url, {
      method: "POST",
      body,
      headers: { "content-type": "application/json", "user-agent": "driftgate", ...headers },
      // A redirect would lead to a place that the configuration does not name.
      redirect: "manual",
      signal: AbortSignal.any([signal, timeout]),
    });
    await response.body?.cancel();
    if (response.ok) return { kind: "delivered" };
    const reason = `It answered ${response.status}.`;
    if (HOPELESS.includes(response.status)) return { kind: "refused", reason };
    return { kind: "retry", reason, afterMs: Number(response.headers.get("retry-after")) * 1000 || undefined };
  } catch (error) {
    if (error instanceof FetchError) return { kind: "retry", reason: error.message };
    if (timeout.aborted) return { kind: "retry", reason: "It did not answer in time." };
    const { name, cause } = error as Error & { cause?: { code?: string } };
    return { kind: "retry", reason: `It could not be reached (${cause?.code ?? name}).` };
  }
}

async function envelopeOf(
  destination: Destination,
  { id, notice }: Letter,
): Promise<{ body: string; headers?: Record<string, string> }> {
  if (destination.type === "slack") return { body: JSON.stringify(slackMessage(JSON.parse(notice) as Notice)) };
  const timestamp = String(Math.floor(Date.now() / 1000));
  const signature = createHmac("sha256", await readSecret(destination.secret)).update(`${id}.${timestamp}.${notice}`);
  return {
    body: notice,
    headers: {
      "driftgate-delivery": id,
      "driftgate-timestamp": timestamp,
      "driftgate-signature": `sha256=${signature.digest("hex")}`,
    },
  };
}
