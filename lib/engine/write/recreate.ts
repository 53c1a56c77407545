import PQueue from "p-queue";
import { pause } from "../../async/pause";
import type { Answer } from "../../plan/types";
import { reasonOf, waiting, type Attempt, type Intent, type Outcome, type Recreate } from "./attempt";

/** A quota's usage is counted again some time after a delete, and until then it refuses the old object too. */
const QUOTA_PATIENCE_MS = 60_000;
const RECREATES_AT_ONCE = 4;
const PLACE_KEPT_MS = 10_000;

/** The second half of a recreate, once the old object is gone. If the new one is refused, the old one is put back. */
export async function createAnew(attempt: Attempt, intent: Intent, recreate: Recreate): Promise<Outcome> {
  const { object, previous, refusal, overQuotaSince } = recreate;
  const cluster = attempt.context.cluster.actingAs(intent.account);
  const answer = await cluster.create(refusal === undefined ? object : previous, { dryRun: false });
  if (answer.kind === "accepted")
    return refusal === undefined ? attempt.applied(intent, answer.object) : attempt.putBack(intent, refusal);

  const reason = reasonOf(answer, object, previous);
  const stillToCome = waiting(`The old object is deleted, and the create is being tried again: ${reason}`);
  if (isPassing(answer)) return stillToCome;
  if (refusal !== undefined) {
    // The intent now holds the only copy of the old object, so this never ends in failure. The next try starts over.
    await attempt.storeIntent({ ...intent, recreate: { ...recreate, refusal: undefined } }, "resume");
    return waiting(
      `The old object is deleted, and its replacement was refused: ${refusal} It could not be put back either: ${reason} ` +
        "Both are kept, and are tried again until one is accepted or someone else creates the object.",
    );
  }
  const isOverQuota = answer.kind === "refused" && answer.quota !== undefined;
  if (isOverQuota && Date.now() - (overQuotaSince ?? Date.now()) < QUOTA_PATIENCE_MS) {
    if (overQuotaSince === undefined)
      await attempt.storeIntent({ ...intent, recreate: { ...recreate, overQuotaSince: Date.now() } }, "resume");
    return stillToCome;
  }

  const restoring = { ...intent, recreate: { ...recreate, refusal: reason } };
  await attempt.storeIntent(restoring, "resume");
  return createAnew(attempt, restoring, restoring.recreate);
}

function isPassing(answer: Exclude<Answer, { kind: "accepted" }>): boolean {
  return answer.kind === "refused"
    ? ["AlreadyExists", "Conflict"].includes(answer.reason)
    : answer.doubt.cause === "outage";
}

/**
 * Lets few recreates be under way at once, since each leaves its object missing for a time. One that has to wait, as for
 * a finalizer, keeps its place for a while, and then lets the next begin.
 */
export class RecreatePacer {
  readonly #places = new PQueue({ concurrency: RECREATES_AT_ONCE });
  /** By object id. */
  readonly #begun = new Map<string, AbortController>();

  /** Runs `write` in its turn, and resolves when it does. It says whether the old object may be gone, and the new not there. */
  begin(objectId: string, write: () => Promise<boolean>): Promise<unknown> {
    return new Promise((resolve) => {
      void this.#places.add(async () => {
        const ended = new AbortController();
        this.#begun.set(objectId, ended);
        const written = write();
        resolve(written);
        if (await written.catch(() => false)) await pause(PLACE_KEPT_MS, ended.signal);
        if (this.#begun.get(objectId) === ended) this.#begun.delete(objectId);
      });
    });
  }

  end(objectId: string): void {
    this.#begun.get(objectId)?.abort();
  }

  endAll(): void {
    for (const ended of this.#begun.values()) ended.abort();
  }
}
