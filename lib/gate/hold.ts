import { describeRef } from "../manifest/identity";
import type { TakenAlong } from "../plan/plan";
import { enforce, reconsider } from "../review/enforce";
import { findHeld, saveLatestPlan, saveOutcome, sayOfHeld, type Held } from "../store/gated";
import { annotate } from "../store/plans";
import type { Reader, Store, Transaction } from "../store/store";
import { moveState } from "../store/transitions";
import { ADMITTED, type AdmissionAnswer } from "./admission-review";
import { generatedName } from "./allocated";
import { laneHasRoom, LONGEST_UNSEEN_MS, whyNoRoomToHold } from "./allowance";
import type { Attempt } from "./attempt";
import { outcomeIn, wasNeverStored } from "./outcome";
import { IN_FLIGHT_MS, OVERTAKEN } from "./settle";

export interface Holding {
  store: Store;
  origin: string;
  /** Whether the gate sees every write to its objects, and so also one that undoes an admitted write. */
  seesAll: boolean;
  /** What the write would delete besides its object, if a policy has to know. */
  takenAlong?: () => Promise<TakenAlong[] | undefined>;
}

/** `answer` needs no change to the store. */
type Step =
  | { kind: "answer"; answer: AdmissionAnswer }
  | { kind: "open"; held: Held | undefined }
  | { kind: "spend" | "readmit" | "warn"; held: Held };

/** A little longer than controllers back off. */
const TURN_MS = 20 * 60_000;
const KEEPS_CHANGING =
  "Its requester's tries keep differing from this one, so approving it may admit none of them. " +
  "Reject it to see the next try. If a field such as a timestamp is the cause, give the source an ignore rule for it.";

/** Admits the write if it is approved. A retry of one that is not costs reads alone. */
export async function hold(holding: Holding, attempt: Attempt): Promise<AdmissionAnswer> {
  const first = await nextStep(holding, holding.store, attempt);
  if (first.kind === "answer") return first.answer;
  attempt.takesAlong = await holding.takenAlong?.();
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
  if (held?.state === "applying") {
    if (isSame && cannotLandTwice(held, attempt, seesAll))
      return held.outcome === attempt.outcome() ? { kind: "answer", answer: ADMITTED } : { kind: "readmit", held };
    if (!isOvertaken(held, attempt) || (isSame && wasNeverStored(outcomeIn(held), attempt.write.before)))
      return refuse("An approved write is still being confirmed, so try again shortly", 409);
  } else if (held && isSame) {
    if (held.state === "rejected") return refuse("It was rejected");
    if (held.state !== "approved") return refuse("Try again once it is approved");
    return held.frozen ? refuse("It is approved, but a freeze is on") : { kind: "spend", held };
  }
  if (held && keepsItsTurn(held, attempt)) return refuse("Another with such a name is approved, and goes first");
  const noRoom = held ? null : await whyNoRoomToHold(reader, lane);
  if (noRoom) return refuse(noRoom);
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
      const message = step.held?.state === "applying" ? OVERTAKEN : null;
      if (step.held)
        await moveState(transaction, [step.held.id], { from: [step.held.state], to: "superseded", message });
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
      const fresh = attempt.plan();
      // Whoever decides next must be judged by what it takes along now.
      if (fresh.takesAlong) await saveLatestPlan(transaction, attempt.lane, fresh);
      const standing = (await enforce(transaction, [id], { fresh })).get(id);
      if (standing?.state !== "approved" || standing.approval?.frozen) return null;
      await moveState(transaction, [id], { from: ["approved"], to: "applying", message: null });
      break;
    }
    case "readmit":
  }
  // This try's allocated values are the ones that the watch will see.
  await saveOutcome(transaction, step.held.id, attempt.outcome());
  return ADMITTED;
}

/** Objects with generated names share a lane, as a DaemonSet's pods do. A try at one does not take back another. */
function keepsItsTurn({ state, message, updatedAt }: Held, { write }: Attempt): boolean {
  const isGenerated = write.verb === "create" && generatedName(write.after) !== null;
  // One with a message is frozen, or has had its turn and was not stored.
  return isGenerated && state === "approved" && message === null && Date.now() < updatedAt + TURN_MS;
}

/**
 * The API server first tries a patch on its cached object, which may be stale. If this try's old object is newer than
 * the admitted one's, and has not confirmed that write, then that write has lost a conflict or been undone.
 */
function isOvertaken(held: Held, { write }: Attempt): boolean {
  return Number(write.before?.metadata.resourceVersion) > Number(outcomeIn(held).base.version ?? Infinity);
}

/**
 * The API server asks again after a conflict, and a requester retries when a later admission step refuses. Such a
 * repeat is admitted only if it and the first cannot both be stored.
 */
function cannotLandTwice(held: Held, { write }: Attempt, seesAll: boolean): boolean {
  if (Date.now() > held.updatedAt + IN_FLIGHT_MS) return false;
  if (write.verb === "create") return seesAll && generatedName(write.after) === null;
  return seesAll || wasNeverStored(outcomeIn(held), write.before);
}
