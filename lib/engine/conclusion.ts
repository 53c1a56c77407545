import { enforce } from "../review/enforce";
import { withdrawAbandoned } from "../review/follow-plan";
import type { Desired } from "../store/desired";
import { annotate } from "../store/plans";
import type { Transaction } from "../store/store";
import { moveState } from "../store/transitions";
import type { DueWrite } from "../store/writes";
import { storePlans, type PlanToStore } from "./store-plans";

/** The end of a write. It commits together with the plan that follows it, so no reader sees one without the other. */
export interface Conclusion {
  due: DueWrite;
  to: "applied" | "failed" | "approved";
  message: string | null;
  /** The manifest that was written. */
  applied?: Desired | undefined;
}

/** `basis` is that of the plan that follows. */
type Concluded = Conclusion & { basis: string };

const UNDER_WAY = ["approved", "applying"] as const;

export async function storeConclusions(transaction: Transaction, conclusions: Concluded[]): Promise<void> {
  const applied = conclusions.filter(({ to }) => to === "applied").map(({ due }) => due.id);
  await moveState(transaction, applied, { from: UNDER_WAY, to: "applied", message: null });
  for (const { due, to, message, basis } of conclusions) {
    if (to === "applied") continue;
    await moveState(transaction, [due.id], { from: UNDER_WAY, to, message });
    if (to === "failed") await annotate(transaction, due.id, { basis });
    await enforce(transaction, [due.id]);
  }
  await withdrawAbandoned(
    transaction,
    conclusions.map(({ due }) => due.objectId),
  );
}

/** `storePlans`, for plans that follow the end of a write. */
export async function storeConcludedPlans(
  transaction: Transaction,
  items: { conclusion: Conclusion; row: PlanToStore }[],
): Promise<(string | null)[]> {
  await storeConclusions(
    transaction,
    items.map(({ conclusion, row }) => ({ ...conclusion, basis: row.current.basis })),
  );
  return storePlans(
    transaction,
    items.map(({ row }) => row),
  );
}
