import type { ReconciliationRow } from "@/lib/model/records";

const RETRY = "Approved, and waiting for the controller to retry.";

/** A reconciliation's message. At a gate, an approval has no effect until the requester tries again, so that is said too. */
export function describeWait({ state, message, object, approval }: ReconciliationRow): string | null {
  if (object.requester === null || approval?.frozen) return message;
  if (state === "applying") return `${RETRY} A try was admitted, and the cluster has yet to confirm it.`;
  if (state !== "approved") return message;
  const hint = object.requester.startsWith("system:") ? null : "If it was a command, run it again.";
  return [RETRY, message ?? hint].filter(Boolean).join(" ");
}
