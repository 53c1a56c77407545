import { TriangleAlert } from "lucide-react";
import Link from "next/link";
import type { ReactNode } from "react";
import row from "@/components/list/row.module.css";
import { Age } from "@/components/ui/age";
import { hrefOf } from "@/components/ui/href";
import { describeRef } from "@/lib/manifest/identity";
import { DRIFT_ENDINGS } from "@/lib/model/drift";
import type { Drift } from "@/lib/model/records";
import { worstImpact } from "@/lib/report/group-changes";
import styles from "./drift.module.css";

export const UNNAMED_WRITER = "No name recorded";
export const WHOLE_OBJECT = "deleted";

export function DriftRow(drift: Drift): ReactNode {
  const { objectId, kind, namespace, name, path, manager, source, endedAt, ending, endedBy } = drift;
  // An object may be gone once its drift has ended, but its history stays.
  const href = endedAt === null ? `/objects/${objectId}` : hrefOf("/history", { object: objectId });
  return (
    <div className={row.row}>
      <div className={row.body}>
        <p className={row.title}>
          <Link href={href} prefetch={false} title={describeRef(drift)}>
            {kind} {namespace !== null && `${namespace}/`}
            <strong>{name}</strong>
          </Link>{" "}
          <code>{path || WHOLE_OBJECT}</code>
        </p>
        <p className={styles.facts}>
          <span>{manager === null ? UNNAMED_WRITER : `By ${manager}`}</span> <span>Source {source}</span>{" "}
          {ending === null || endedAt === null ? (
            <Impact {...drift} lead="If put back: " />
          ) : (
            <span>
              Ended <Age at={endedAt} />: {DRIFT_ENDINGS[ending]} {endedBy !== null && `by ${endedBy}`}
            </span>
          )}
        </p>
      </div>
      <div className={row.aside}>
        <Began {...drift} />
      </div>
    </div>
  );
}

/** Drift that was already there is older than it looks. */
export function Began({ firstSeenAt, beganUnseen }: Drift): ReactNode {
  return (
    <span>
      {beganUnseen && "found "}
      <Age at={firstSeenAt} />
    </span>
  );
}

/** The gravest thing that putting it back would do. */
export function Impact({ impact, lead }: Drift & { lead?: string }): ReactNode {
  const worst = impact === null ? null : worstImpact([{ kind: impact }]);
  if (!worst) return null;
  const isDanger = worst.risk === "danger";
  return (
    <span className={styles.impact} data-tone={isDanger ? "red" : "amber"}>
      {isDanger && <TriangleAlert />}
      {lead}
      {worst.message}
    </span>
  );
}
