import type { GateSettings } from "../api/contract";
import { groupKindOf } from "../manifest/identity";
import { closeHeld, findHeld } from "../store/gated";
import { nextId } from "../store/ids";
import type { StoredSource } from "../store/sources";
import type { Transaction } from "../store/store";
import { AT_REST, moveState } from "../store/transitions";

/** What a change of `mode` or `prune` ends, it ends at once: the next plan may be far off, as in an outage. */
export async function followSettings(transaction: Transaction, before: StoredSource, now: StoredSource): Promise<void> {
  if (now.type === "gate") return followGate(transaction, before.cluster !== now.cluster, now);
  const { db } = transaction;
  if (before.mode !== now.mode) {
    // An observer claimed nothing, so it must not come ahead of a source that has been writing.
    const objects = db.updateTable("objects").where("source", "=", now.name);
    await objects.set({ claim: nextId(), result_hash: null }).where("claim", "is not", null).execute();
  }
  if (now.mode === "apply" && (now.prune || !before.prune)) return;

  const open = await db
    .selectFrom("reconciliations")
    .select("id")
    .where("source", "=", now.name)
    .where("state", "in", AT_REST)
    .$if(now.mode === "apply", (select) => select.where("verdict", "=", "delete"))
    .execute();
  const ids = open.map(({ id }) => id);
  await moveState(transaction, ids, { from: AT_REST, to: "withdrawn", message: null });
}

/** Withdraws the writes that the gate would no longer hold. */
async function followGate(transaction: Transaction, moved: boolean, gate: StoredSource & GateSettings): Promise<void> {
  for (const { id, ref } of await findHeld(transaction, { source: gate.name })) {
    const isGated =
      gate.kinds.includes(groupKindOf(ref)) && (ref.namespace === null || gate.namespaces.includes(ref.namespace));
    if (moved || gate.mode !== "hold" || !isGated)
      await closeHeld(transaction, id, { from: AT_REST, to: "withdrawn", message: null });
  }
}
