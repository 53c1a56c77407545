import { useState, type ReactNode } from "react";
import { PlanView } from "@/components/plan/plan-view";
import { VERDICT_LOOKS, VerdictBadge } from "@/components/ui/badge";
import { visit } from "@/components/ui/query-link";
import { Select } from "@/components/ui/select";
import { describeRef, refOf, type KubeObject } from "@/lib/manifest/identity";
import type { CompareResult } from "@/lib/model/records";
import type { Plan } from "@/lib/plan/types";
import { plural } from "@/lib/text/wording";
import styles from "./compare.module.css";
import { Loop, OperatorChoice } from "./loop";

interface Props {
  result: CompareResult;
  operator: string;
  onOperator: (operator: string) => void;
}

function nameOf({ desired, observed }: Plan): string {
  const object = desired ?? observed;
  return object ? describeRef(refOf(object as KubeObject)) : "Unreadable object";
}

/** One plan of several, at first the first that is not in sync. */
export function Comparison({ result: { items: plans, managers, loops }, operator, onOperator }: Props): ReactNode {
  const [chosen, setChosen] = useState(-1);
  const differing = plans.filter(({ verdict }) => verdict !== "in-sync");
  const plan = plans[chosen] ?? differing[0] ?? plans[0];
  if (!plan) return <p className={styles.waiting}>Desired holds no object.</p>;

  return (
    <section className={styles.result} aria-label="Comparison">
      <div className={styles.resultHeading}>
        {plans.length === 1 ? (
          <h2>{nameOf(plan)}</h2>
        ) : (
          <Select
            aria-label="Object"
            value={plans.indexOf(plan)}
            onChange={({ target }) => {
              setChosen(Number(target.value));
              visit("/compare");
            }}
          >
            {plans.map((one, index) => (
              <option key={index} value={index}>
                {nameOf(one)} · {VERDICT_LOOKS[one.verdict].label}
              </option>
            ))}
          </Select>
        )}
        <span role="status">
          <VerdictBadge verdict={plan.verdict} />
        </span>
        {plans.length > 1 && (
          <p>
            {plans.length - differing.length} of {plural(plans.length, "object")} in sync
          </p>
        )}
        <OperatorChoice managers={managers} operator={operator} onChange={onOperator} />
      </div>
      <Loop causes={loops?.[plans.indexOf(plan)] ?? []} />
      <PlanView plan={plan} />
    </section>
  );
}
