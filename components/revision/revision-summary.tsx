import { OctagonAlert, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import { Age } from "@/components/ui/age";
import { VERDICT_LOOKS } from "@/components/ui/badge";
import type { SharedRevision } from "@/lib/model/records";
import type { Verdict } from "@/lib/plan/types";
import { countVerdicts } from "@/lib/report/count-objects";
import { listOf } from "@/lib/text/wording";
import styles from "./revision.module.css";

const RISK_LOOKS = {
  danger: { tone: "red", icon: <OctagonAlert /> },
  caution: { tone: "amber", icon: <TriangleAlert /> },
  routine: { tone: "grey", icon: null },
};

export function RevisionTitle({ source }: { source: ReactNode }): ReactNode {
  return (
    <h1>
      <span>Revision of</span> {source}
    </h1>
  );
}

/** Where a revision lands and what it does there. */
export function RevisionSummary({ revision, from }: { revision: SharedRevision; from?: ReactNode }): ReactNode {
  const { cluster, namespaces, createdAt, reconciliations } = revision;
  // A plan that was frozen unchecked is checked once its namespace or CRD exists.
  const allChecked = reconciliations.every(({ checkedAt }) => checkedAt !== null);
  const impacts = revision.impacts.filter(({ kind }) => kind !== "unverified" || !allChecked);
  return (
    <div className={styles.summary}>
      <p className={styles.facts}>
        Cluster <b>{cluster}</b> ·{" "}
        {namespaces.length > 0 && (
          <>
            {namespaces.length === 1 ? "namespace" : "namespaces"} <b>{listOf(namespaces, 6)}</b> ·{" "}
          </>
        )}
        {from ?? "loaded"} <Age at={createdAt} />
      </p>
      <Consequences counts={countVerdicts(revision)} impacts={impacts} />
    </div>
  );
}

export function Consequences({
  counts,
  impacts,
}: {
  counts: [Verdict, number][];
  impacts: SharedRevision["impacts"];
}): ReactNode {
  return (
    <>
      <ul className={styles.counts} aria-label="Verdicts">
        {counts
          .filter(([, count]) => count > 0)
          .map(([verdict, count]) => {
            const { label, tone, icon: Icon } = VERDICT_LOOKS[verdict];
            return (
              <li key={verdict} data-tone={verdict === "in-sync" ? "grey" : tone}>
                <Icon />
                {count} {verdict === "in-sync" ? "unchanged" : label.toLowerCase()}
              </li>
            );
          })}
      </ul>
      <ul className={styles.impacts} aria-label="Consequences">
        {impacts.map(({ kind, risk, message }) => (
          <li key={kind} data-tone={RISK_LOOKS[risk].tone}>
            {RISK_LOOKS[risk].icon}
            {message}
          </li>
        ))}
      </ul>
    </>
  );
}
