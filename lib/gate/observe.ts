import { closeHeld, findHeld, type Lane } from "../store/gated";
import type { Reader, Store } from "../store/store";
import { laneHasRoom, requesterMayBeRecorded } from "./allowance";
import type { Attempt } from "./attempt";

const UNREVIEWED = "Admitted without review, since its gate only observes.";

export async function hasRoomToRecord(reader: Reader, lane: Lane, basis: string): Promise<boolean> {
  return (await laneHasRoom(reader, lane, basis, "observe")) && requesterMayBeRecorded(reader, lane);
}

/** Keeps an admitted write as a closed reconciliation, which the history lists and which holds its diff. */
export function record(store: Store, attempt: Attempt): Promise<void> {
  const { lane, basis } = attempt;
  return store.batched(async (transaction) => {
    // A write that was admitted while the gate still held may not be settled yet.
    if ((await findHeld(transaction, { lane })).length > 0 || !(await hasRoomToRecord(transaction, lane, basis)))
      return;
    await closeHeld(transaction, await attempt.open(transaction), {
      from: ["pending"],
      to: "applied",
      message: UNREVIEWED,
    });
  });
}
