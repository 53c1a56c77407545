import {
  Anchor,
  Ban,
  Circle,
  CircleCheck,
  CircleHelp,
  CircleX,
  History,
  Hourglass,
  LoaderCircle,
  SkipForward,
} from "lucide-react";
import type { ReactNode } from "react";
import { PlainBadge, type Look } from "@/components/ui/badge";
import type { HookPhase } from "@/lib/kinds/hooks";
import type { Health, RevisionOutcome, Step } from "@/lib/model/records";

export const STEP_LOOKS: Record<Step["state"], Look> = {
  upcoming: { label: "To come", tone: "grey", icon: Circle },
  waiting: { label: "Waiting", tone: "amber", icon: Hourglass },
  running: { label: "Running", tone: "blue", icon: LoaderCircle },
  done: { label: "Done", tone: "green", icon: CircleCheck },
  failed: { label: "Failed", tone: "red", icon: CircleX },
  rejected: { label: "Rejected", tone: "red", icon: Ban },
  skipped: { label: "Skipped", tone: "grey", icon: SkipForward },
};

const OUTCOME_LOOKS: Record<RevisionOutcome, Look> = {
  waiting: STEP_LOOKS.waiting,
  running: STEP_LOOKS.running,
  healthy: { ...STEP_LOOKS.done, label: "Healthy" },
  failed: STEP_LOOKS.failed,
  rejected: { ...STEP_LOOKS.rejected, tone: "grey" },
  replaced: { label: "Replaced", tone: "grey", icon: History },
};

const HEALTH_LOOKS: Record<Health["status"], Look> = {
  // Most objects are, so it is quiet and the others stand out.
  current: { ...OUTCOME_LOOKS.healthy, tone: "grey" },
  "in-progress": { label: "Not ready", tone: "amber", icon: Hourglass },
  failed: { ...STEP_LOOKS.failed, label: "Failing" },
  terminating: { label: "Deleting", tone: "amber", icon: Hourglass },
  "not-found": { label: "Absent", tone: "grey", icon: Circle },
  unknown: { label: "Unknown", tone: "amber", icon: CircleHelp },
};

export const HOOK_LABELS: Record<HookPhase, string> = {
  pre: "Hook, before the changes",
  sync: "Hook, with its wave",
  post: "Hook, after the changes",
  fail: "Hook, only if a step fails",
};

export function OutcomeBadge({ outcome }: { outcome: RevisionOutcome }): ReactNode {
  return <PlainBadge {...OUTCOME_LOOKS[outcome]} />;
}

export function HealthBadge({ health }: { health: Health }): ReactNode {
  return <PlainBadge {...HEALTH_LOOKS[health.status]} />;
}

export function HookBadge({ phase }: { phase: HookPhase | null | undefined }): ReactNode {
  return phase && <PlainBadge label={HOOK_LABELS[phase]} tone="violet" icon={Anchor} />;
}
