import type { DecisionKind, Identity, ReconciliationRow } from "@/lib/model/records";
import { isHeld } from "@/lib/model/why-not";
import { isRefusal } from "../ui/failure";

/** Whether things stand as the decision meant them to. A second click, or a lost answer, is then no failure. */
export function isInEffect(
  { decision, override }: { decision: DecisionKind; override?: string },
  row: Pick<ReconciliationRow, "state" | "approval">,
  { person }: Identity,
): boolean {
  if (decision !== "approve") return row.state === (decision === "reject" ? "rejected" : "pending");
  const isApproved = ["approved", "applying", "applied"].includes(row.state);
  if (override !== undefined) return isApproved && !isHeld(row);
  return isApproved || (row.state === "pending" && !!row.approval?.approvers.some((one) => one.person === person));
}

/** With no answer, the decision may have been taken all the same. */
export function titleOfRefusal(error: Error): string {
  return isRefusal(error) ? "Your decision did not go through." : "Your decision is not on record so far.";
}
