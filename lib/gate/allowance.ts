import { countOpened, openedSince, type Lane } from "../store/gated";
import type { Reader } from "../store/store";

const HOUR_MS = 60 * 60 * 1000;
const DAY_MS = 24 * HOUR_MS;
/** Enough for a person who changes their mind, or to record a rollout. After these, each wait doubles. */
const FREE = { hold: 5, observe: 20 };
const FIRST_WAIT_MS = 10_000;
/** More than such waits can let into a day. */
const MOST_COUNTED = 40;
/** For a held write that has no open reconciliation, on which a reviewer could act. */
export const LONGEST_UNSEEN_MS = 10 * 60_000;

const MOST_WAITING = 500;
const MOST_UNMADE_AN_HOUR = 1000;
const MOST_OBSERVED_A_DAY = 1000;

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
export async function whyNoRoomToHold(reader: Reader, lane: Lane): Promise<string | null> {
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
