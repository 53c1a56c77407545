import { History } from "lucide-react";
import Link from "next/link";
import { useState, type ReactNode } from "react";
import { Standings } from "@/components/batch/standing";
import { DROPPED, PlanView } from "@/components/plan/plan-view";
import { HookBadge } from "@/components/steps/looks";
import { Age } from "@/components/ui/age";
import { VerdictBadge } from "@/components/ui/badge";
import { Notice } from "@/components/ui/notice";
import { describeRef } from "@/lib/manifest/identity";
import type { SharedReconciliation } from "@/lib/model/records";
import styles from "./shared.module.css";

interface Props {
  reconciliation: SharedReconciliation;
  /** The way back, where the link is to a whole revision. */
  revisionHref: string | null;
}

export function SharedReconciliationView({ reconciliation, revisionHref }: Props): ReactNode {
  const { object, verdict, state, checkedAt, createdAt } = reconciliation;
  // The plan is frozen, so fetching the state again need not rebuild the diff.
  const [plan] = useState(reconciliation.plan);
  return (
    <>
      <div className={styles.header}>
        <div>
          <h1>{describeRef(object)}</h1>
          <VerdictBadge verdict={verdict} />
          <HookBadge phase={object.hook} />
          <span role="status">
            <Standings rows={[reconciliation]} />
          </span>
        </div>
        <p>
          Cluster <b>{object.cluster}</b> ·{" "}
          {object.requester && (
            <>
              requested by <b>{object.requester}</b> ·{" "}
            </>
          )}
          planned <Age at={createdAt} />
          {revisionHref && (
            <>
              {" · "}
              <Link href={revisionHref} prefetch={false}>
                Back to the revision
              </Link>
            </>
          )}
        </p>
        {state === "superseded" && (
          <Notice tone="amber" icon={History} title="The plan has changed.">
            This link shows the old one, which can no longer be approved.
          </Notice>
        )}
      </div>
      <PlanView plan={plan} checked={checkedAt !== null} dropped={DROPPED.includes(state)} />
    </>
  );
}
