"use client";

import Link from "next/link";
import { useState, type ReactNode } from "react";
import { KeepObstacle } from "@/components/plan/field-item";
import { DROPPED, PlanView } from "@/components/plan/plan-view";
import { PolicyNotice } from "@/components/policy/policy-notice";
import { ShareButton } from "@/components/share/share-button";
import { OwnStep } from "@/components/steps/own-step";
import { Age } from "@/components/ui/age";
import { StateBadge } from "@/components/ui/badge";
import { Checked } from "./checked";
import { Comments } from "./comments";
import { DecisionButtons } from "./decision-buttons";
import { DeleteHints } from "./delete-hints";
import { Discussion } from "./discussion";
import { ExportMenu } from "./export-menu";
import { ObjectHeader } from "./object-header";
import { Progress } from "./progress";
import { Rejections } from "./rejections";
import styles from "./review.module.css";
import { Rollout } from "./rollout";
import { useKeep } from "./use-keep";
import { useReconciliation } from "./use-reconciliation";

/** `initialJson` is a Reconciliation, as text: React's serialiser would drop `__proto__`, a legal ConfigMap key. */
export function Review({ initialJson }: { initialJson: string }): ReactNode {
  const [comment, setComment] = useState("");
  const { reconciliation, decide, refusal } = useReconciliation(initialJson, comment, () => setComment(""));
  const { id, object, plan, state, createdAt, checkedAt, health } = reconciliation;
  const { onKeep, keeping, whyNotKeep } = useKeep(object, plan);
  return (
    <>
      <ObjectHeader
        object={object}
        revisionId={reconciliation.revisionId}
        verdict={plan.verdict}
        status={
          <span role="status" className={styles.status}>
            <StateBadge state={state} />
          </span>
        }
        facts={
          <>
            {object.requester === null ? (
              <>
                planned <Age at={createdAt} /> · {checkedAt === null ? "unverified" : <Checked at={checkedAt} />}
              </>
            ) : (
              <>
                first tried <Age at={createdAt} />
              </>
            )}{" "}
            ·{" "}
            <Link href={`/objects/${object.id}`} prefetch={false}>
              object and timeline
            </Link>
          </>
        }
        actions={
          <DecisionButtons reconciliation={reconciliation} decide={decide} comment={comment} onComment={setComment} />
        }
        tools={
          <>
            <ShareButton subject={{ reconciliationId: id }} place={object} />
            <Comments reconciliation={reconciliation} />
            <ExportMenu reconciliation={reconciliation} />
          </>
        }
      >
        {keeping}
        <DeleteHints reconciliation={reconciliation} />
        <Rejections reconciliation={reconciliation} />
        <Progress reconciliation={reconciliation} refusal={refusal} />
        <OwnStep reconciliation={reconciliation} />
        <PolicyNotice
          reconciliation={reconciliation}
          onOverride={(override) => decide.mutateAsync({ decision: "approve", ...override })}
        />
        {health && <Rollout health={health} of="written" />}
        <Discussion reconciliation={reconciliation} latest={3} />
      </ObjectHeader>
      <KeepObstacle value={whyNotKeep}>
        <PlanView
          plan={plan}
          dropped={DROPPED.includes(state)}
          checked={checkedAt !== null}
          onKeep={object.reconciliationId === id ? onKeep : undefined}
        />
      </KeepObstacle>
    </>
  );
}
