"use client";

import { useQuery } from "@tanstack/react-query";
import { ArrowRight, History } from "lucide-react";
import { useSearchParams } from "next/navigation";
import { useMemo, useRef, type ReactNode } from "react";
import { Timeline } from "@/components/history/timeline";
import { useWhyUnreviewed } from "@/components/inbox/observed-drift";
import { api } from "@/components/live/api";
import { KeepObstacle } from "@/components/plan/field-item";
import { PlanView } from "@/components/plan/plan-view";
import { Age } from "@/components/ui/age";
import { Button, ButtonLink } from "@/components/ui/button";
import { hrefOf } from "@/components/ui/href";
import { Notice } from "@/components/ui/notice";
import { describeRef } from "@/lib/manifest/identity";
import { parseJson, printJson } from "@/lib/manifest/json-text";
import { isApiError } from "@/lib/model/error";
import type { TrackedObject } from "@/lib/model/records";
import type { Plan } from "@/lib/plan/types";
import { ObjectHeader } from "./object-header";
import styles from "./review.module.css";
import { Rollout } from "./rollout";
import { useKeep } from "./use-keep";

/** An object's current plan, which follows the cluster. `initialJson` is a TrackedObject, as text like `Review`'s. */
export function ObjectView({ id, initialJson }: { id: string; initialJson: string }): ReactNode {
  const field = useSearchParams().get("field");
  const { data: object, error } = useQuery({
    queryKey: ["object", id],
    queryFn: ({ signal }) => api("GET /objects/{id}", { params: { id }, signal }),
    meta: { topics: ["objects", "health"] },
    initialData: () => parseJson(initialJson) as unknown as TrackedObject,
    structuralSharing: false,
  });
  // One object for as long as the plan says the same, so that a refetch does not rebuild the diff.
  const planJson = useMemo(() => printJson(object.plan), [object]);
  const plan = useMemo(() => parseJson(planJson) as unknown as Plan, [planJson]);
  const { onKeep, keeping, whyNotKeep } = useKeep(object, plan);
  const timeline = useRef<HTMLElement>(null);
  const { health } = object;
  const bySource = useWhyUnreviewed(object.source);
  const whyUnreviewed = object.derivedFrom
    ? `The controller of ${describeRef(object.derivedFrom)} writes this object, so Driftgate only observes it.`
    : bySource;

  return (
    <>
      <div className={styles.screen}>
        <ObjectHeader
          revisionId={object.revisionId}
          object={object}
          verdict={plan.verdict}
          facts={
            <>
              planned <Age at={object.plannedAt} />
            </>
          }
          actions={
            object.reconciliationId && (
              <ButtonLink
                variant="primary"
                href={hrefOf(`/reconciliations/${object.reconciliationId}`, { field })}
                prefetch={false}
              >
                Open the review <ArrowRight />
              </ButtonLink>
            )
          }
          tools={
            <Button variant="quiet" onClick={() => timeline.current?.scrollIntoView()}>
              <History />
              Timeline
            </Button>
          }
        >
          {keeping}
          {object.requester !== null && object.reconciliationId === null && (
            <Notice tone="grey" title="No write is held.">
              The timeline has this requester’s earlier ones.
            </Notice>
          )}
          {whyUnreviewed && plan.fields.some(({ triggers }) => triggers) && (
            <Notice tone="grey" title="Nothing to approve.">
              {whyUnreviewed}
            </Notice>
          )}
          {plan.observed && health && health.status !== "current" && <Rollout health={health} of="live" />}
          {isApiError(error) && error.problem.code === "not-found" && (
            <Notice tone="amber" role="alert" title="Driftgate no longer tracks this object.">
              This is its last plan.
            </Notice>
          )}
        </ObjectHeader>
        <KeepObstacle value={whyNotKeep}>
          <PlanView
            plan={plan}
            dropped={object.requester === null && object.reconciliationId === null}
            onKeep={onKeep}
          />
        </KeepObstacle>
      </div>
      <section ref={timeline} className={styles.timeline}>
        <h2>Timeline</h2>
        <Timeline objectId={id} />
      </section>
    </>
  );
}
