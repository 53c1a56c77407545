import type { ReconciliationRow } from "@/lib/api/contract";

const RETRY = "Approved, and waiting for the controller to retry.";

/** A reconciliation's message. At a gate, an approval has no effect until the requester tries again, so that is said too. */
export function describeWait({ state, message, object, approval }: ReconciliationRow): string | null {
  if (object.requester === null || approval?.frozen) return message;
  if (state === "applying") return `${RETRY} A try was admitted, and the cluster has yet to confirm it.`;
  return state === "approved" ? `${RETRY} ${message ?? "A person runs their command again."}` : message;
}
