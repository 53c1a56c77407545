import { Ban, Check, MessageSquare, ShieldAlert, TimerOff, Undo2 } from "lucide-react";
import type { ReactNode } from "react";
import { Age } from "@/components/ui/age";
import type { Reconciliation } from "@/lib/model/records";
import styles from "./review.module.css";

const LOOKS = {
  approve: { verb: "approved", icon: <Check /> },
  override: { verb: "overrode the policies", icon: <ShieldAlert /> },
  reject: { verb: "rejected", icon: <Ban /> },
  reopen: { verb: "reopened", icon: <Undo2 /> },
  lapse: { verb: "An approval lapsed", icon: <TimerOff /> },
  comment: { verb: "commented", icon: <MessageSquare /> },
};

interface Props {
  reconciliation: Pick<Reconciliation, "decisions" | "lapses" | "comments">;
  /** Shows only this many of the latest, one line each. */
  latest?: number;
}

/** Decisions and comments, oldest first. */
export function Discussion({ reconciliation: { decisions, lapses, comments }, latest }: Props): ReactNode {
  const decided = decisions.map(({ override, ...one }) =>
    override === undefined ? one : { ...one, decision: "override" as const, comment: override },
  );
  const lapsed = lapses.map(({ at, message }) => ({ at, by: "", decision: "lapse" as const, comment: message }));
  const entries = [...decided, ...lapsed, ...comments.map((one) => ({ ...one, decision: "comment" as const }))];
  if (entries.length === 0) return null;
  return (
    <ol className={styles.discussion} aria-label="Decisions and discussion" data-brief={latest !== undefined}>
      {entries
        .sort((a, b) => Date.parse(a.at) - Date.parse(b.at))
        .slice(latest === undefined ? 0 : -latest)
        .map(({ by, decision, at, comment }, index) => (
          <li key={index}>
            {LOOKS[decision].icon}
            <p>
              <b>{by}</b> {LOOKS[decision].verb} <Age at={at} /> {comment && <q>{comment}</q>}
            </p>
          </li>
        ))}
    </ol>
  );
}
