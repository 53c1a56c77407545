import { ADMIN_PERSON, may } from "./may";
import type { DecisionKind, Freeze, Identity, ReconciliationRow, ReconciliationState, Token } from "./records";
import { whyForbidden } from "./requirement";
import { canTake } from "./states";

export const ONLY_OBSERVES = "Its source only observes. Set the source's mode to apply to review and write changes.";

export const NO_PERSON = "The policies count people, and the admin token is no person. It can only override them.";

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
  return canTake(state, decision) ? null : OBSTACLES[state];
}

/** As `whyNot`, but also by the caller's roles and by the policies. */
export function whyNotFor(
  caller: Identity,
  decision: DecisionKind,
  row: Pick<ReconciliationRow, "state" | "object" | "approval">,
): string | null {
  return (
    whyNot(decision, row) ??
    whyForbidden(caller, "approver", row.object) ??
    (decision === "approve" ? whyNotCounted(caller, row) : null)
  );
}

/** Whether approving destroys something, and so must be confirmed with the object's name. */
export function needsConfirmation({ verdict }: Pick<ReconciliationRow, "verdict">): boolean {
  return verdict === "recreate" || verdict === "delete";
}

interface Person {
  person: string;
  email?: string | null;
}

/** A commit's author is known by an email address alone. */
function isAmong(people: readonly Person[], { person, email }: Person): boolean {
  return people.some(
    (other) => other.person === person || (Boolean(email) && other.email?.toLowerCase() === email?.toLowerCase()),
  );
}

/** Stands among a change's submitters for the authors of commits that could not be read. */
export const UNKNOWN_AUTHORS = { person: "unknown-authors", name: "Unknown authors", email: null };

const BARS = {
  submitted: {
    you: "You submitted it, so someone else must approve it.",
    they: "They submitted this change, and so may not approve it.",
  },
  unverified: {
    you: "Its submitter is known only by an email address, and your sign-in gave no verified one to compare with it. Have your address verified, and sign in again.",
    they: "They have no verified email address, so they cannot be told from its submitter.",
  },
};
const NO_HISTORY =
  "The repository's history could not be read, so anyone may have submitted it. An admin can override the policy.";

/** Why this person is, or may be, one of the submitters. Null if they are known to be someone else. */
export function whyBarred(barred: readonly Person[], approver: Person, as: "you" | "they"): string | null {
  if (isAmong(barred, approver)) return BARS.submitted[as];
  if (isAmong(barred, UNKNOWN_AUTHORS)) return NO_HISTORY;
  const isOnlyAnAddress = ({ person, email }: Person): boolean => Boolean(email) && /^(git|kubernetes):/.test(person);
  return !approver.email && barred.some(isOnlyAnAddress) ? BARS.unverified[as] : null;
}

/** Why the policies would not count this person's approval, or null if they would. */
export function whyNotCounted(caller: Identity, { approval }: Pick<ReconciliationRow, "approval">): string | null {
  if (!approval?.needs) return null;
  const { barred, approvers, openTo, peopleOnly } = approval;
  if (peopleOnly && caller.person === ADMIN_PERSON) return NO_PERSON;
  const bar = whyBarred(barred, caller, "you");
  if (bar !== null) return bar;
  if (isAmong(approvers, caller)) return "You have already approved it.";
  if (openTo && !openTo.some((group) => caller.groups.includes(group)))
    return `Only approvals from ${openTo.join(" or ")} count for it.`;
  return null;
}

/** Whether a policy stands between a reconciliation and its write. */
export function isHeld({ state, approval }: Pick<ReconciliationRow, "state" | "approval">): boolean {
  return (
    approval !== null && (whyNot("approve", { state }) === null || (state === "approved" && approval.frozen !== null))
  );
}

export function mayOverride(caller: Identity, { object }: Pick<ReconciliationRow, "object">): boolean {
  return may(caller, "admin", object);
}

export function describeFreeze({ policy, until, reason }: Freeze): string {
  return `Frozen by the policy ${policy} until ${describeTime(until)}${reason === null ? "" : ` (${reason})`}.`;
}

export function describeTime(time: string): string {
  return `${time.slice(0, 10)} ${time.slice(11, 16)} UTC`;
}

/** Why a token or a link that has not expired does not work now, or null if it does. The server and the pages share it. */
export function stoppageOf({
  suspended,
  lapsesAt,
}: Pick<Token, "suspended" | "lapsesAt">): "suspended" | "lapsed" | null {
  if (suspended) return "suspended";
  return lapsesAt !== null && Date.parse(lapsesAt) <= Date.now() ? "lapsed" : null;
}
