import {
  Ban,
  Check,
  CircleCheck,
  CircleDashed,
  CircleHelp,
  CircleX,
  History,
  Hourglass,
  LoaderCircle,
  OctagonAlert,
  Pencil,
  Plus,
  RefreshCcw,
  SkipForward,
  Trash2,
  Undo2,
  Unlink,
  type LucideIcon,
} from "lucide-react";
import type { ReactNode } from "react";
import type { ReconciliationState } from "@/lib/model/records";
import type { Verdict } from "@/lib/plan/types";
import styles from "./badge.module.css";
import type { Tone } from "./tone";

export interface Look {
  label: string;
  tone: Tone;
  icon: LucideIcon;
}

export const VERDICT_LOOKS: Record<Verdict, Look> = {
  "in-sync": { label: "In sync", tone: "green", icon: Check },
  create: { label: "Create", tone: "violet", icon: Plus },
  update: { label: "Update", tone: "blue", icon: Pencil },
  recreate: { label: "Recreate", tone: "red", icon: RefreshCcw },
  delete: { label: "Delete", tone: "red", icon: Trash2 },
  invalid: { label: "Invalid", tone: "amber", icon: OctagonAlert },
  unknown: { label: "Unknown", tone: "amber", icon: CircleHelp },
  orphaned: { label: "Orphaned", tone: "grey", icon: Unlink },
  skipped: { label: "Skipped", tone: "grey", icon: SkipForward },
};

export const STATE_LOOKS: Record<ReconciliationState, Look> = {
  pending: { label: "Pending", tone: "grey", icon: CircleDashed },
  approved: { label: "Approved", tone: "blue", icon: Hourglass },
  applying: { label: "Applying", tone: "blue", icon: LoaderCircle },
  applied: { label: "Applied", tone: "green", icon: CircleCheck },
  failed: { label: "Failed", tone: "red", icon: CircleX },
  rejected: { label: "Rejected", tone: "grey", icon: Ban },
  superseded: { label: "Superseded", tone: "amber", icon: History },
  resolved: { label: "Resolved", tone: "green", icon: Check },
  withdrawn: { label: "Withdrawn", tone: "grey", icon: Undo2 },
};

export function VerdictBadge({ verdict }: { verdict: Verdict }): ReactNode {
  return <Badge {...VERDICT_LOOKS[verdict]} className={styles.verdict} />;
}

export function StateBadge({ state }: { state: ReconciliationState }): ReactNode {
  return <PlainBadge {...STATE_LOOKS[state]} />;
}

export function PlainBadge(look: Look): ReactNode {
  return <Badge {...look} className={styles.state} />;
}

function Badge({ label, tone, icon: Icon, className }: Look & { className: string | undefined }): ReactNode {
  return (
    <span className={className} data-tone={tone}>
      <Icon />
      {label}
    </span>
  );
}
