import {
  FileUp,
  Link2,
  Link2Off,
  MessageSquare,
  ScrollText,
  Settings,
  ShieldAlert,
  TimerOff,
  Trash2,
  Zap,
  Undo2,
  Check,
  type LucideIcon,
} from "lucide-react";
import Link from "next/link";
import type { ReactNode } from "react";
import { STATE_LOOKS, VERDICT_LOOKS } from "@/components/ui/badge";
import type { Tone } from "@/components/ui/tone";
import type { EntryType, HistoryEntry } from "@/lib/api/contract";
import { describeRef } from "@/lib/manifest/identity";
import styles from "./history.module.css";

const LOOKS: Record<EntryType, { label: string; tone: Tone; icon: LucideIcon }> = {
  opened: { ...STATE_LOOKS.pending, label: "Planned" },
  approved: { ...STATE_LOOKS.approved, icon: Check },
  overridden: { label: "Override", tone: "red", icon: ShieldAlert },
  "auto-approved": { label: "Automatic", tone: "blue", icon: Zap },
  "approval-lapsed": { label: "Lapsed", tone: "amber", icon: TimerOff },
  rejected: STATE_LOOKS.rejected,
  reopened: { label: "Reopened", tone: "grey", icon: Undo2 },
  commented: { label: "Comment", tone: "violet", icon: MessageSquare },
  applied: STATE_LOOKS.applied,
  failed: STATE_LOOKS.failed,
  superseded: STATE_LOOKS.superseded,
  resolved: STATE_LOOKS.resolved,
  withdrawn: STATE_LOOKS.withdrawn,
  pushed: { label: "Pushed", tone: "grey", icon: FileUp },
  orphaned: VERDICT_LOOKS.orphaned,
  "rules-changed": { label: "Rules", tone: "violet", icon: ScrollText },
  "rule-expired": { label: "Expired", tone: "violet", icon: ScrollText },
  "source-changed": { label: "Settings", tone: "violet", icon: Settings },
  "source-deleted": { label: "Deleted", tone: "grey", icon: Trash2 },
  shared: { label: "Shared", tone: "grey", icon: Link2 },
  "share-revoked": { label: "Link revoked", tone: "grey", icon: Link2Off },
};

/** `ofOneObject` leaves out the name that every entry would repeat. */
export function Entry({ entry, ofOneObject = false }: { entry: HistoryEntry; ofOneObject?: boolean }): ReactNode {
  const { type, at, by, summary, comment, message, object, source } = entry;
  const { label, tone, icon: Icon } = LOOKS[type];
  const isWrite = type === "applied" || type === "failed";
  return (
    <div className={styles.entry}>
      <span className={styles.type} data-tone={tone}>
        <Icon />
        {label}
      </span>
      <div className={styles.body}>
        <p className={styles.subject}>
          <Link href={pageOf(entry)} prefetch={false}>
            {!ofOneObject && <strong>{object ? describeRef(object) : source} </strong>}
            {summary}
          </Link>
        </p>
        {comment && <q>{comment}</q>}
        {message && (type === "rules-changed" || type === "rule-expired") ? (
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
        </span>
      )}
      <time dateTime={at}>
        {at.slice(0, 10)} {at.slice(11, 19)} UTC
      </time>
    </div>
  );
}

/** A reconciliation's plan is frozen, so its page is the diff as it was. */
function pageOf({ type, reconciliationId, revisionId, source }: HistoryEntry): string {
  if (type === "source-deleted") return `/history?source=${source}`;
  if (reconciliationId !== null) return `/reconciliations/${reconciliationId}`;
  return revisionId === null ? `/sources/${source}` : `/revisions/${revisionId}`;
}
