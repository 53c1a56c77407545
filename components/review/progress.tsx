import { CircleHelp, CircleX, Hand, History, Hourglass } from "lucide-react";
import Link from "next/link";
import { useSearchParams } from "next/navigation";
import type { ReactNode } from "react";
import { hrefOf } from "@/components/ui/href";
import { Notice } from "@/components/ui/notice";
import { isApiError } from "@/lib/model/error";
import type { Reconciliation } from "@/lib/model/records";
import { describeWait } from "./describe-wait";
import { titleOfRefusal } from "./outcome-of-decision";
import { SuccessorNews } from "./successor-news";

/** What has happened since the plan was made, and what became of the reader's last decision. */
export function Progress({
  reconciliation,
  refusal,
}: {
  reconciliation: Reconciliation;
  refusal: Error | null;
}): ReactNode {
  const { id, state, message, object, plan } = reconciliation;
  const field = useSearchParams().get("field");
  const stale = isApiError(refusal) && refusal.problem.code === "stale-digest" ? refusal.problem : undefined;
  // The successor may itself be superseded by now, so the object's open reconciliation comes first.
  const latest = [object.reconciliationId, reconciliation.successorId, stale?.successorId].find(
    (one) => one && one !== id,
  );
  const waiting = state === "approved" || state === "applying";

  return (
    <>
      {(state === "superseded" || stale) && (
        <Notice
          tone="amber"
          icon={History}
          role="alert"
          title={stale ? "Your decision was refused: the plan has changed." : "The plan has changed."}
        >
          This page still shows the old one.{" "}
          <Link
            href={hrefOf(latest ? `/reconciliations/${latest}` : `/objects/${object.id}`, { field })}
            prefetch={false}
          >
            <b>{latest ? "Review the new plan" : "See the object now"}</b>
          </Link>
          {latest && <SuccessorNews id={latest} plan={plan} />}
        </Notice>
      )}
      {object.verdict === "unknown" && object.reconciliationId === id && (
        <Notice
          tone="amber"
          icon={CircleHelp}
          role="alert"
          title="This plan may be stale: it cannot be checked just now."
        >
          {object.summary}
        </Notice>
      )}
      {refusal && !stale && (
        <Notice tone="red" role="alert" title={titleOfRefusal(refusal)}>
          {refusal.message}
        </Notice>
      )}
      {object.requester !== null && state === "pending" && (
        <Notice tone="grey" icon={Hand} title="Held at the gate.">
          Driftgate writes nothing itself. Approving admits the requester’s next try of exactly this, once.
        </Notice>
      )}
      {waiting && (
        <Notice tone="blue" icon={Hourglass} role="alert" title="Not applied yet.">
          {describeWait(reconciliation) ?? "Waiting for the cluster to confirm the write."}
        </Notice>
      )}
      {!waiting && message && (
        <Notice
          tone={state === "failed" ? "red" : state === "applied" ? "grey" : "amber"}
          icon={state === "applied" ? Hand : CircleX}
          role="alert"
          title={state === "failed" && (object.hook ? "The hook failed." : "The write failed.")}
        >
          {message}
        </Notice>
      )}
    </>
  );
}
