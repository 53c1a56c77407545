import { useState, type ReactNode } from "react";
import { Age } from "@/components/ui/age";
import { PlainBadge } from "@/components/ui/badge";
import type { Revision, Step } from "@/lib/model/records";
import { describeTime } from "@/lib/model/why-not";
import { HookReport } from "./hook-report";
import { OutcomeBadge, STEP_LOOKS } from "./looks";
import { isWorthShowing, stagesOf, stepsToExplain } from "./stages";
import { StepActions } from "./step-actions";
import { StepCause, StepName } from "./step-name";
import styles from "./steps.module.css";

/** A revision's way into the cluster on one line, and under it the step at which it stands. */
export function Steps({ revision }: { revision: Revision }): ReactNode {
  const [showsAll, setShowsAll] = useState(false);
  if (!isWorthShowing(revision)) return null;
  const { steps, outcome } = revision;
  return (
    <section className={styles.steps} aria-label="Steps">
      <div className={styles.head}>
        <ol className={styles.stages} aria-label="Timeline">
          {stagesOf(steps).map(({ id, title, state, detail }) => {
            const { label, tone, icon: Icon } = STEP_LOOKS[state];
            return (
              <li key={id} data-tone={tone} data-state={state}>
                <Icon />
                <span>
                  {title} {detail && <b>{detail}</b>}
                  <span className="visually-hidden">: {label}</span>
                </span>
              </li>
            );
          })}
        </ol>
        <span role="group" aria-label="Outcome" aria-live="polite">
          <OutcomeBadge outcome={outcome} />
        </span>
        <button type="button" aria-expanded={showsAll} onClick={() => setShowsAll(!showsAll)}>
          Every step
        </button>
      </div>
      {(showsAll ? steps : stepsToExplain(revision)).map((step) => (
        <StepLine key={step.id} revision={revision} step={step} />
      ))}
    </section>
  );
}

function StepLine({ revision, step }: { revision: Revision; step: Step }): ReactNode {
  const { kind, state, object, startedAt, endedAt, deadline } = step;
  const [hookId] = kind === "hook" && state === "failed" ? step.reconciliationIds : [];
  const at = endedAt ?? startedAt;
  return (
    <div className={styles.step} data-state={state}>
      <div className={styles.line}>
        <PlainBadge {...STEP_LOOKS[state]} />
        <p>
          <strong>
            <StepName step={step} />.
          </strong>{" "}
          <StepCause step={step} />{" "}
          {at && (
            <small>
              ({!endedAt && "began "}
              <Age at={at} />
              {deadline && `, may take until ${describeTime(deadline)}`})
            </small>
          )}
        </p>
        <StepActions revision={revision} step={step} />
      </div>
      {hookId && object && (
        <HookReport id={hookId} failedAt={endedAt} place={{ ...revision, namespace: object.namespace }} />
      )}
    </div>
  );
}
