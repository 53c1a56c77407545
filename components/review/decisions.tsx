import { Ban, Check, Undo2 } from "lucide-react";
import type { ReactNode } from "react";
import { Age } from "@/components/ui/age";
import type { Reconciliation } from "@/lib/api/contract";
import styles from "./review.module.css";

const LOOKS = {
  approve: { verb: "approved", icon: <Check /> },
  reject: { verb: "rejected", icon: <Ban /> },
  reopen: { verb: "reopened", icon: <Undo2 /> },
};

export function Decisions({ decisions }: Pick<Reconciliation, "decisions">): ReactNode {
  return (
    <ol className={styles.decisions} aria-label="Decisions">
      {decisions.map(({ by, decision, at, comment }, index) => (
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
