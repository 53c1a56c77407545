import { groupKindOf, type ObjectRef } from "../../manifest/identity";
import type { GateSettings } from "../../model/records";
import { closeHeld, findHeld } from "../../store/gated";
import type { SourceModule } from "./module";

/** It loads nothing: lib/gate hears of others' writes from the API server. */
export const gate: SourceModule<GateSettings> = {
  /** Withdraws the writes that the gate would no longer hold. */
  async followSettings(transaction, before, now) {
    for (const { id, ref } of await findHeld(transaction, { source: now.name }))
      if (before.cluster !== now.cluster || !holds(now, ref)) await closeHeld(transaction, id, "withdraw", null);
  },
};

function holds({ mode, kinds, namespaces }: GateSettings, ref: ObjectRef): boolean {
  const isInside = ref.namespace === null || namespaces.includes(ref.namespace);
  return mode === "hold" && kinds.includes(groupKindOf(ref)) && isInside;
}
