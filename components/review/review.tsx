"use client";

import Link from "next/link";
import type { ReactNode } from "react";
import { PlanView } from "@/components/plan/plan-view";
import { Age } from "@/components/ui/age";
import { StateBadge } from "@/components/ui/badge";
import { Decisions } from "./decisions";
import { DecisionButtons } from "./decision-buttons";
import { ObjectHeader } from "./object-header";
import { Progress } from "./progress";
import styles from "./review.module.css";
import { useReconciliation } from "./use-reconciliation";

/** `initialJson` is a Reconciliation, as text: React's serialiser would drop `__proto__`, a legal ConfigMap key. */
export function Review({ initialJson }: { initialJson: string }): ReactNode {
  const { reconciliation, decide } = useReconciliation(initialJson);
  const { object, plan, state, createdAt, decisions } = reconciliation;
  return (
    <>
      <ObjectHeader
        object={object}
        verdict={plan.verdict}
        status={
          <span role="status" className={styles.status}>
            <StateBadge state={state} />
          </span>
        }
        facts={
          <>
            planned <Age at={createdAt} /> · {plan.verified ? "checked by the API server" : "unverified"} ·{" "}
            <Link href={`/objects/${object.id}`} prefetch={false}>
              current plan
            </Link>
          </>
        }
        actions={<DecisionButtons reconciliation={reconciliation} decide={decide} />}
      >
        <Progress reconciliation={reconciliation} refusal={decide.error} />
        {decisions.length > 0 && <Decisions decisions={decisions} />}
      </ObjectHeader>
      <PlanView plan={plan} />
    </>
  );
}
