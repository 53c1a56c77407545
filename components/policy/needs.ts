import type { ReconciliationRow } from "@/lib/model/records";
import { describeFreeze, describeTime, whyNot } from "@/lib/model/why-not";
import { listOf } from "@/lib/text/wording";

/** What the policies still ask of a reconciliation that awaits approval. Null if none matches. */
export function describeNeeds(row: Pick<ReconciliationRow, "state" | "approval">): string | null {
  if (!row.approval?.needs || whyNot("approve", row) !== null) return null;
  const { needs, approvers, expiresAt, frozen, notAutomatic, takesAlong } = row.approval;
  const until = expiresAt === null ? "" : `, until ${describeTime(expiresAt)}`;
  return [
    `Approvals: ${needs}.`,
    approvers.length > 0 && `Approved by ${listOf(approvers.map(({ name }) => name))}${until}.`,
    takesAlong,
    frozen && describeFreeze(frozen),
    notAutomatic && `Not automatic: ${notAutomatic}`,
  ]
    .filter(Boolean)
    .join(" ");
}

/** What becomes of an approved change that a freeze holds. */
export function describeThaw({ object, approval }: Pick<ReconciliationRow, "object" | "approval">): string {
  const { expiresAt = null, frozen } = approval ?? {};
  if (expiresAt !== null && frozen && Date.parse(expiresAt) <= Date.parse(frozen.until))
    return `Its approval expires at ${describeTime(expiresAt)}, before the freeze ends, so it will need another.`;
  const then = object.requester === null ? "It is written" : "The requester may try again";
  return `${then} once the freeze ends.${expiresAt === null ? "" : ` Its approval expires at ${describeTime(expiresAt)}.`}`;
}
