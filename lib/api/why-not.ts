import type { DecisionKind, ReconciliationRow, ReconciliationState } from "./contract";

const TAKEN_FROM: Record<DecisionKind, readonly ReconciliationState[]> = {
  approve: ["pending", "failed"],
  reject: ["pending", "approved", "failed"],
  reopen: ["rejected"],
};

export const ONLY_OBSERVES = "Its source only observes. Set the source's mode to apply to review and write changes.";

const OBSTACLES: Record<ReconciliationState, string> = {
  pending: "It is already waiting for a decision.",
  approved: "It is already approved.",
  applying: "It is being written now.",
  failed: "Its write failed. Approve it to try again.",
  rejected: "It was rejected. Reopen it to decide again.",
  applied: "It has already been applied.",
  superseded: "The plan has changed since this one was made.",
  resolved: "No write is needed any more.",
  withdrawn: "Its source no longer asks for this write.",
};

/** Why a reconciliation cannot take a decision now, or null if it can. The server and the buttons share this rule. */
export function whyNot(decision: DecisionKind, { state }: Pick<ReconciliationRow, "state">): string | null {
  return TAKEN_FROM[decision].includes(state) ? null : OBSTACLES[state];
}

/** Whether approving destroys something, and so must be confirmed with the object's name. */
export function needsConfirmation({ verdict }: Pick<ReconciliationRow, "verdict">): boolean {
  return verdict === "recreate" || verdict === "delete";
}
