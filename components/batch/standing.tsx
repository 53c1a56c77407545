import { CircleHelp, CircleX, LoaderCircle } from "lucide-react";
import type { ReactNode } from "react";
import { STATE_LOOKS } from "@/components/ui/badge";
import type { SharedRow } from "@/lib/model/records";
import { latestOfEach } from "@/lib/report/count-objects";
import styles from "./batch.module.css";

type Row = Pick<SharedRow, "state" | "health">;

/** A state, except that a write whose rollout has not finished well is not plainly "Applied". Troubles come first. */
const LOOKS = {
  failed: STATE_LOOKS.failed,
  "rollout-failed": { label: "Rollout failed", tone: "red", icon: CircleX },
  superseded: STATE_LOOKS.superseded,
  "rollout-unknown": { label: "Applied, state unknown", tone: "amber", icon: CircleHelp },
  gone: { label: "Applied, now gone", tone: "amber", icon: CircleX },
  applying: STATE_LOOKS.applying,
  approved: STATE_LOOKS.approved,
  "rolling-out": { label: "Rolling out", tone: "blue", icon: LoaderCircle },
  pending: STATE_LOOKS.pending,
  rejected: STATE_LOOKS.rejected,
  withdrawn: STATE_LOOKS.withdrawn,
  resolved: STATE_LOOKS.resolved,
  applied: STATE_LOOKS.applied,
} as const;
type Standing = keyof typeof LOOKS;
const ORDER = Object.keys(LOOKS) as Standing[];

const ROLLOUTS: Record<NonNullable<Row["health"]>["status"], Standing> = {
  current: "applied",
  "in-progress": "rolling-out",
  failed: "rollout-failed",
  terminating: "gone",
  "not-found": "gone",
  unknown: "rollout-unknown",
};

function standingOf({ state, health }: Row): Standing {
  return state === "applied" && health ? ROLLOUTS[health.status] : state;
}

/** For sorting: lower needs attention sooner. */
export function urgencyOf(row: Row): number {
  return ORDER.indexOf(standingOf(row));
}

/** Where the objects of these reconciliations stand, with counts if there are several. */
export function Standings({ rows }: { rows: readonly (Row & Pick<SharedRow, "id" | "object">)[] }): ReactNode {
  const standings = latestOfEach(rows).map(standingOf);
  return (
    <span className={styles.standings}>
      {ORDER.filter((standing) => standings.includes(standing)).map((standing) => {
        const { label, tone, icon: Icon } = LOOKS[standing];
        const count = standings.filter((one) => one === standing).length;
        return (
          <span key={standing} data-tone={tone}>
            <Icon />
            {standings.length > 1 ? `${count} ${label.toLowerCase()}` : label}{" "}
          </span>
        );
      })}
    </span>
  );
}
