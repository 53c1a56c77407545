import { describeRef } from "../manifest/identity";
import { generatedName } from "../plan";
import type { TakenAlong } from "../plan/types";
import { enforce, reconsider } from "../review/enforce";
import {
  countOpened,
  findHeld,
  openedSince,
  saveLatestPlan,
  saveOutcome,
  sayOfHeld,
  type Held,
  type Lane,
} from "../store/gated";
import { annotate } from "../store/plans";
import type { Reader, Store, Transaction } from "../store/store";
import { transition } from "../store/transitions";
import { ADMITTED, type AdmissionAnswer } from "./admission-review";
import type { Attempt } from "./attempt";
import { outcomeIn, wasNeverStored } from "./outcome";
import { IN_FLIGHT_MS, OVERTAKEN } from "./settle";

interface Holding {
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

const HOUR_MS = 60 * 60 * 1000;
const DAY_MS = 24 * HOUR_MS;
/** Enough for a person who changes their mind, or to record a rollout. After these, each wait doubles. */
const FREE = { hold: 5, observe: 20 };
const FIRST_WAIT_MS = 10_000;
/** More than such waits can let into a day. */
const MOST_COUNTED = 40;
/** For a held write that has no open reconciliation, on which a reviewer could act. */
const LONGEST_UNSEEN_MS = 10 * 60_000;

const MOST_WAITING = 500;
const MOST_UNMADE_AN_HOUR = 1000;
const MOST_OBSERVED_A_DAY = 1000;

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
      if (step.held?.state === "applying") await transition(transaction, [step.held.id], "overtake", OVERTAKEN);
      else if (step.held) await transition(transaction, [step.held.id], "supersede", null);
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
      await transition(transaction, [id], "start", null);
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

/**
 * Whether a lane may open one more reconciliation. The audit log keeps every one, so a requester whose every try
 * differs gets a few dozen a day. The count starts again when the rules change and, for held writes, when one is made.
 */
export async function laneHasRoom(
  reader: Reader,
  lane: Lane,
  basis: string,
  mode: "hold" | "observe",
  longestWait = Infinity,
): Promise<boolean> {
  const recent = await openedSince(reader, lane, Date.now() - DAY_MS, MOST_COUNTED);
  const start = recent.findIndex((row) => row.basis !== basis || (mode === "hold" && row.state === "applied"));
  const beyond = (start === -1 ? recent.length : start) - FREE[mode];
  const wait = Math.min(FIRST_WAIT_MS * 2 ** beyond, longestWait);
  return beyond < 0 || Date.now() >= Date.parse(recent[0]?.created_at ?? "") + wait;
}

/**
 * Bounds a requester that picks a new name at every try. A policy may approve each and the API server store none, so
 * it is not enough to count the pending ones. Null if it may open a reconciliation for one more object.
 */
async function whyNoRoomToHold(reader: Reader, lane: Lane): Promise<string | null> {
  if ((await countOpened(reader, lane, ["pending", "approved", "applying", "failed"])) >= MOST_WAITING)
    return `${MOST_WAITING} of your writes are waiting already, and those must be decided or made first`;
  const unmade = await countOpened(reader, lane, ["superseded", "resolved"], Date.now() - HOUR_MS);
  return unmade < MOST_UNMADE_AN_HOUR
    ? null
    : `${MOST_UNMADE_AN_HOUR} of your writes came to nothing within an hour, so only a later try will be put up for review`;
}

export async function requesterMayBeRecorded(reader: Reader, lane: Lane): Promise<boolean> {
  return (await countOpened(reader, lane, ["applied"], Date.now() - DAY_MS)) < MOST_OBSERVED_A_DAY;
}
