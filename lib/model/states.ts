/** An object has at most one open reconciliation. */
export const OPEN_STATES = ["pending", "approved", "applying", "failed", "rejected"] as const;
export const CLOSED_STATES = ["applied", "superseded", "resolved", "withdrawn"] as const;
export type ReconciliationState = (typeof OPEN_STATES)[number] | (typeof CLOSED_STATES)[number];

/** The open states but `applying`: a write in flight has to end before anything else moves it. */
export const AT_REST = ["pending", "approved", "failed", "rejected"] as const;

export interface Transition {
  from: readonly ReconciliationState[];
  to: ReconciliationState;
}

/** Every way in which a reconciliation changes state, by event. Each starts out `pending`. */
export const TRANSITIONS = {
  // Review

  /** It has the approvals that the policies ask for. */
  approve: { from: ["pending", "failed"], to: "approved" },
  reject: { from: ["pending", "approved", "failed"], to: "rejected" },
  reopen: { from: ["rejected"], to: "pending" },
  /** It is still approved, on other terms: a freeze has begun, for example. */
  reaffirm: { from: ["approved"], to: "approved" },
  /** Its approvals no longer suffice. */
  lapse: { from: ["approved"], to: "pending" },
  /** Its approvals were given for another cluster, or before a backup was restored. */
  void: { from: ["approved", "applying"], to: "pending" },

  // Writing

  /** The write is about to be sent, or a gate admits it. */
  start: { from: ["approved"], to: "applying" },
  /** The write is about to be sent again, or to take its next step. */
  resume: { from: ["applying"], to: "applying" },
  succeed: { from: ["approved", "applying"], to: "applied" },
  fail: { from: ["approved", "applying"], to: "failed" },
  /** Nothing was written, so the approval holds for another try. */
  retry: { from: ["approved", "applying"], to: "approved" },

  // A new plan

  /** Another write is needed now. */
  supersede: { from: AT_REST, to: "superseded" },
  /** No write is needed any more. */
  resolve: { from: AT_REST, to: "resolved" },
  /** Its source no longer asks for the write. */
  withdraw: { from: AT_REST, to: "withdrawn" },

  // Only at a gate

  /** A gate that only observes let the write through. */
  observe: { from: ["pending"], to: "applied" },
  /** The gate cannot tell whether an admitted write was stored, since the object may have changed again. */
  overtake: { from: ["applying"], to: "superseded" },
  /** An admitted write was not confirmed, and its gate holds writes no more. */
  abandon: { from: ["applying"], to: "withdrawn" },
} as const satisfies Record<string, Transition>;

export type ReconciliationEvent = keyof typeof TRANSITIONS;

export function canTake(state: ReconciliationState, event: ReconciliationEvent): boolean {
  const { from }: Transition = TRANSITIONS[event];
  return from.includes(state);
}
