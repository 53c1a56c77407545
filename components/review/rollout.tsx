import { CircleCheck, CircleHelp, CircleX, LoaderCircle, type LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import { Notice } from "@/components/ui/notice";
import type { Tone } from "@/components/ui/tone";
import type { Health } from "@/lib/model/records";
import styles from "./review.module.css";

/** `written` is said of a write that was applied, `live` of the object as it stands. */
const LOOKS: Record<Health["status"], { written: string; live: string; tone: Tone; icon: LucideIcon }> = {
  current: { written: "It took.", live: "The live object is current.", tone: "green", icon: CircleCheck },
  "in-progress": {
    written: "Written, and still rolling out.",
    live: "The live object is still rolling out.",
    tone: "blue",
    icon: LoaderCircle,
  },
  failed: { written: "Written, but it did not take.", live: "The live object is failing.", tone: "red", icon: CircleX },
  terminating: {
    written: "Written, but now being deleted.",
    live: "The live object is being deleted.",
    tone: "amber",
    icon: CircleX,
  },
  "not-found": { written: "Written, but now gone.", live: "The live object is gone.", tone: "amber", icon: CircleX },
  unknown: {
    written: "Written. Whether it took is unknown.",
    live: "The live object's state is unknown.",
    tone: "amber",
    icon: CircleHelp,
  },
};

/** The API server's accepting a write does not mean that anything runs it yet. */
export function Rollout({ health, of }: { health: Health; of: "written" | "live" }): ReactNode {
  const { tone, icon, [of]: title } = LOOKS[health.status];
  return (
    <Notice tone={tone} icon={icon} role="alert" title={title}>
      {health.message}
      {health.conditions.map(({ type, status, reason, message }, index) => (
        <span key={index} className={styles.condition} title={message}>
          {" "}
          {type}: {status}
          {reason && ` (${reason})`}
        </span>
      ))}
    </Notice>
  );
}
