import Link from "next/link";
import type { ReactNode } from "react";
import { describeNeeds } from "@/components/policy/needs";
import { HookBadge } from "@/components/steps/looks";
import { VerdictBadge } from "@/components/ui/badge";
import { describeRef } from "@/lib/manifest/identity";
import type { ProblemDocument, ReconciliationRow } from "@/lib/model/records";
import type { Alike } from "./alike";
import styles from "./batch.module.css";
import { Standings } from "./standing";

/** Objects that are about to be decided. */
export function BatchItem({ rows }: { rows: Alike }): ReactNode {
  const [row] = rows;
  const names = rows.map(({ object }) => describeRef(object));
  return (
    <li>
      <div className={styles.title}>
        {names.length === 1 ? (
          <strong>{names[0]}</strong>
        ) : (
          <details>
            <summary>
              <strong>{names.length} objects</strong>
            </summary>
            <p className={styles.names}>{names.toSorted().join("\n")}</p>
          </details>
        )}{" "}
        {row.object.hook ? <HookBadge phase={row.object.hook} /> : <VerdictBadge verdict={row.verdict} />}
      </div>
      <p>{row.summary}</p>
      {row.impacts.map(({ message }, index) => (
        <p key={index} data-tone="amber">
          {message}
        </p>
      ))}
    </li>
  );
}

/** What has become of an object since. */
export function BatchOutcome({ row, refusal }: { row: ReconciliationRow; refusal?: ProblemDocument }): ReactNode {
  return (
    <li>
      <div className={styles.title}>
        <Link href={`/reconciliations/${row.id}`} prefetch={false}>
          {describeRef(row.object)}
        </Link>{" "}
        <Standings rows={[row]} />
      </div>
      {refusal && (
        <p data-tone="amber">
          <strong>Refused.</strong> {refusal.detail}
        </p>
      )}
      <Remark row={{ ...row, successorId: refusal?.successorId ?? row.successorId }} />
    </li>
  );
}

/** Why a reconciliation is stuck or has failed. Null if all is well. */
export function remarkOf(row: ReconciliationRow): string | null {
  const { message, health } = row;
  const needs = describeNeeds(row);
  if (needs !== null) return message === null ? needs : `${message} ${needs}`;
  return message ?? (health && health.status !== "current" ? health.message : null);
}

export function Remark({ row, named }: { row: ReconciliationRow; named?: boolean }): ReactNode {
  const { state, health, successorId, object } = row;
  const text = remarkOf(row);
  if (!text && !successorId) return null;
  return (
    <p className={styles.remark} data-tone={state === "failed" || health?.status === "failed" ? "red" : "grey"}>
      {named && <b>{describeRef(object)}: </b>}
      {text ?? "The plan has changed."}{" "}
      {successorId && (
        <Link href={`/reconciliations/${successorId}`} prefetch={false}>
          Review the new plan
        </Link>
      )}
    </p>
  );
}
