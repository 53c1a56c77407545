import type { Transaction } from "../store/store";
import { moveState } from "../store/transitions";
import { enforce } from "./enforce";

interface Voiding {
  /** All of them unless given. */
  cluster?: string;
  from: readonly ("approved" | "applying")[];
  message: string;
}

/** Takes approvals back, parts of a quorum too, and says how many writes need approving again. Rejections stay. */
export async function voidApprovals(transaction: Transaction, { cluster, from, message }: Voiding): Promise<number> {
  const { db } = transaction;
  const place = cluster === undefined ? {} : { cluster };
  const within = db.selectFrom("reconciliations").where((row) => row.and(place));
  const due = within.where("state", "in", from);
  // A write in flight holds its reconciliation back from the stored plan, so that must be stored again.
  const inFlight = due.where("state", "=", "applying").select("object_id");
  await db.updateTable("objects").set({ result_hash: null }).where("id", "in", inFlight).execute();
  const ids = (await due.select("id").execute()).map(({ id }) => id);
  const voided = await moveState(transaction, ids, { from, to: "pending", message });

  const pending = within.where("state", "=", "pending").select("id");
  await db.updateTable("reconciliations").set({ votes: null }).where("id", "in", pending).execute();
  await enforce(
    transaction,
    (await pending.execute()).map(({ id }) => id),
  );
  return voided;
}
