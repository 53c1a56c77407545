import type { Logger } from "pino";
import { backOff } from "../cluster/pause";
import type { Destination } from "../config/notifications";
import { claimLetter, firstLetter, putOff, removeLetter } from "../store/outbox";
import type { Store } from "../store/store";
import { send, TIMEOUT_MS } from "./send";

const LONGEST_WAIT_MS = 15 * 60_000;
const GIVE_UP_MS = 24 * 60 * 60_000;

/** Sends a destination the letters that are due, until one fails. */
export async function deliver(store: Store, destination: Destination, log: Logger, signal: AbortSignal): Promise<void> {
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
