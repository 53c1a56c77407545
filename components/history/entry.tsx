import Link from "next/link";
import type { ReactNode } from "react";
import { describeRef } from "@/lib/manifest/identity";
import type { AuditEntry, AuditType, HistoryEntry } from "@/lib/model/records";
import styles from "./history.module.css";
import { ENTRY_LOOKS } from "./looks";

type Shown = HistoryEntry | AuditEntry;

/** Their messages are lists of lines that were added and removed. */
const LISTINGS: AuditType[] = ["rules-changed", "rule-expired", "rule-ended", "policies-changed", "roles-changed"];

/** `ofOneObject` leaves out the name that every entry would repeat. */
export function Entry({ entry, ofOneObject = false }: { entry: Shown; ofOneObject?: boolean }): ReactNode {
  const { type, at, by, summary, comment, message, object, source } = entry;
  const { label, tone, icon: Icon } = ENTRY_LOOKS[type];
  const isWrite = type === "applied" || type === "failed";
  return (
    <div className={styles.entry} data-tone={type === "overridden" ? tone : undefined}>
      <span className={styles.type} data-tone={tone}>
        <Icon />
        {label}
      </span>
      <div className={styles.body}>
        <p className={styles.subject}>
          {source === null ? (
            summary
          ) : (
            <Link href={pageOf(entry, source)} prefetch={false}>
              {!ofOneObject && <strong>{object ? describeRef(object) : source} </strong>}
              {summary}
            </Link>
          )}
        </p>
        {comment && <q>{comment}</q>}
        {message && LISTINGS.includes(type) ? (
          <details>
            <summary>What changed</summary>
            <pre>{message}</pre>
          </details>
        ) : (
          message && <p className={styles.message}>{message}</p>
        )}
      </div>
      {by && (
        <span className={styles.by}>
          {isWrite ? "approved by" : "by"} <b>{by}</b>
          {"via" in entry && entry.via?.startsWith("token") && ` with ${entry.via}`}
        </span>
      )}
      <time dateTime={at}>
        {at.slice(0, 10)} {at.slice(11, 19)} UTC
      </time>
    </div>
  );
}

/** A reconciliation's plan is frozen, so its page is the diff as it was. */
function pageOf({ type, object, reconciliationId, revisionId }: Shown, source: string): string {
  if (type === "source-deleted") return `/history?source=${source}`;
  if (reconciliationId !== null) return `/reconciliations/${reconciliationId}`;
  if (object) return `/objects/${object.id}`;
  return revisionId === null ? `/sources/${source}` : `/revisions/${revisionId}`;
}
