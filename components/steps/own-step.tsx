import { Hourglass } from "lucide-react";
import Link from "next/link";
import type { ReactNode } from "react";
import { Notice } from "@/components/ui/notice";
import type { Reconciliation } from "@/lib/model/records";
import { HookReport } from "./hook-report";
import { STEP_LOOKS } from "./looks";
import { StepActions } from "./step-actions";
import { StepName } from "./step-name";
import styles from "./steps.module.css";

/** On one reconciliation's page: what it will wait for, or the ways on from a hook that has stopped its revision. */
export function OwnStep({ reconciliation }: { reconciliation: Reconciliation }): ReactNode {
  const { id, state, object, waitsFor, revisionId, updatedAt } = reconciliation;
  if (revisionId === null) return null;
  const steps = (
    <Link href={`/revisions/${revisionId}`} prefetch={false}>
      See the revision’s steps
    </Link>
  );

  // Once it is approved, its own message says this.
  if (state === "pending" && waitsFor && object.hook !== "fail") {
    return (
      <Notice tone="grey" icon={Hourglass} title="Once approved, it waits for an earlier step:">
        <StepName step={waitsFor} /> ({STEP_LOOKS[waitsFor.state].label.toLowerCase()}). {steps}
      </Notice>
    );
  }
  if (!object.hook || (state !== "failed" && state !== "rejected")) return null;
  return (
    <section className={styles.own} aria-label="Hook">
      {object.reconciliationId === id && (
        <div className={styles.line}>
          <p>What follows this hook is stopped. {steps}</p>
          <StepActions
            revision={{ id: revisionId, source: object.source, cluster: object.cluster, namespaces: [] }}
            step={{ id: object.id, kind: "hook", title: "Run the hook", object, actions: ["skip"] }}
          />
        </div>
      )}
      {state === "failed" && <HookReport id={id} failedAt={updatedAt} place={object} />}
    </section>
  );
}
