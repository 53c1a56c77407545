import { describeRef } from "../manifest/identity";
import { get, type Json } from "../manifest/json";
import { enforce, reconsider } from "../review/enforce";
import { findHeld, laneId, saveOutcome, sayOfHeld, type Held } from "../store/gated";
import { annotate, findOpen } from "../store/plans";
import type { Reader, Store, Transaction } from "../store/store";
import { moveState } from "../store/transitions";
import type { AdmissionAnswer } from "./admission-review";
import { generatedName } from "./allocated";
import { laneHasRoom, LONGEST_UNSEEN_MS, MOST_PENDING, requesterHasRoom } from "./allowance";
import type { Attempt } from "./attempt";
import { IN_FLIGHT_MS } from "./settle";

export interface Holding {
  store: Store;
  origin: string;
  /** Whether the gate sees every write to its objects, and so also one that undoes an admitted write. */
  seesAll: boolean;
}

/** `answer` needs no change to the store. */
type Step =
  | { kind: "answer"; answer: AdmissionAnswer }
  | { kind: "open"; held: Held | undefined }
  | { kind: "spend" | "readmit" | "warn"; held: Held };

const ADMITTED: AdmissionAnswer = { allowed: true };
const KEEPS_CHANGING =
  "Its requester's tries keep differing from this one, so approving it may admit none of them. " +
  "Reject it to see the next try. If a field such as a timestamp is the cause, give the source an ignore rule for it.";

/** Admits the write if it is approved. A retry of one that is not costs reads alone. */
export async function hold(holding: Holding, attempt: Attempt): Promise<AdmissionAnswer> {
  const first = await nextStep(holding, holding.store, attempt);
  if (first.kind === "answer") return first.answer;
  return holding.store.transaction(async (transaction) => {
    // Another request, on any replica, may have come first. Each step leads to a later one, and at last to an answer.
    for (;;) {
      const step = await nextStep(holding, transaction, attempt);
      const answer = step.kind === "answer" ? step.answer : await take(transaction, step, attempt);
      if (answer) return answer;
    }
  });
}

async function nextStep({ origin, seesAll }: Holding, reader: Reader, attempt: Attempt): Promise<Step> {
  const { lane, digest, basis } = attempt;
  const [held] = await findHeld(reader, { lane });
  const refuse = (why: string, code = 403): Step => {
    const link = held ? `${origin}/reconciliations/${held.id}` : `${origin}/?source=${lane.source}`;
    const message = `Driftgate holds this ${attempt.write.verb} of ${describeRef(lane.ref)}. ${why}: ${link}`;
    return { kind: "answer", answer: { allowed: false, code, message } };
  };

  const isSame = held?.digest === digest.digest;
  if (held?.state === "applying" && (isSame || !(await lostAConflict(reader, attempt)))) {
    if (!isSame || !(await cannotLandTwice(reader, held, attempt, seesAll)))
      return refuse("An approved write is still being confirmed, so try again shortly", 409);
    return held.outcome === attempt.outcome() ? { kind: "answer", answer: ADMITTED } : { kind: "readmit", held };
  }
  if (held && isSame) {
    if (held.state === "rejected") return refuse("It was rejected");
    if (held.state !== "approved") return refuse("Try again once it is approved");
    return held.frozen ? refuse("It is approved, but a freeze is on") : { kind: "spend", held };
  }
  if (!held && !(await requesterHasRoom(reader, lane, "hold")))
    return refuse(`${MOST_PENDING} of your writes are waiting already, and those must be decided first`);
  const longestWait = held ? Infinity : LONGEST_UNSEEN_MS;
  if (held?.state === "rejected" || (await laneHasRoom(reader, lane, basis, "hold", longestWait)))
    return { kind: "open", held };
  if (held?.message === null) return { kind: "warn", held };
  return refuse("Your tries keep differing, so only a later one will be put up for review. See the earlier ones");
}

async function take(
  transaction: Transaction,
  step: Exclude<Step, { kind: "answer" }>,
  attempt: Attempt,
): Promise<AdmissionAnswer | null> {
  switch (step.kind) {
    case "open": {
      if (step.held)
        await moveState(transaction, [step.held.id], { from: [step.held.state], to: "superseded", message: null });
      const id = await attempt.open(transaction);
      if (step.held) await annotate(transaction, step.held.id, { successor_id: id });
      await reconsider(transaction, [id]);
      return null;
    }
    case "warn":
      await sayOfHeld(transaction, step.held.id, KEEPS_CHANGING);
      return null;
    case "spend": {
      const { id } = step.held;
      const standing = (await enforce(transaction, [id], { fresh: attempt.compared.plan() })).get(id);
      if (standing?.state !== "approved" || standing.approval?.frozen) return null;
      await moveState(transaction, [id], {
        from: ["approved"],
        to: "applying",
        message: null,
        intent: baseOf(attempt),
      });
      break;
    }
    case "readmit":
  }
  // This try's allocated values are the ones that the watch will see.
  await saveOutcome(transaction, step.held.id, attempt.outcome());
  return ADMITTED;
}

/** What a write replaces. `generation` is given only if the write would move it. */
interface Base {
  version: Json;
  generation: Json;
}

async function admittedBase(reader: Reader, { lane }: Attempt): Promise<Base | undefined> {
  return (await findOpen(reader, laneId(lane)))?.intent as Base | undefined;
}

/**
 * The API server first tries a patch on its cached object, which may be stale. If this try's old object is newer than
 * the admitted one's, and has not confirmed that write, then that write will never be stored.
 */
async function lostAConflict(reader: Reader, attempt: Attempt): Promise<boolean> {
  const first = await admittedBase(reader, attempt);
  return Number(baseOf(attempt).version) > Number(first?.version ?? Infinity);
}

function baseOf({ write: { before, after } }: Attempt): Base {
  const [was = null, next] = [before, after].map((object) => get(object, "metadata", "generation"));
  return { version: get(before, "metadata", "resourceVersion") ?? null, generation: was === next ? null : was };
}

/**
 * The API server asks again after a conflict, and a requester retries when a later admission step refuses. Such a
 * repeat is admitted only if it and the first cannot both be stored.
 */
async function cannotLandTwice(reader: Reader, held: Held, attempt: Attempt, seesAll: boolean): Promise<boolean> {
  const { write } = attempt;
  if (Date.now() > held.updatedAt + IN_FLIGHT_MS) return false;
  if (write.verb === "delete") return true;
  if (write.verb === "create") return seesAll && generatedName(write.after) === null;
  if (seesAll) return true;
  const first = await admittedBase(reader, attempt);
  const now = baseOf(attempt);
  return first?.version === now.version || (now.generation !== null && first?.generation === now.generation);
}
