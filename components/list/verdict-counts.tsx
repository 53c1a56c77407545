import Link from "next/link";
import type { ReactNode } from "react";
import { VERDICT_LOOKS } from "@/components/ui/badge";
import { hrefOf } from "@/components/ui/href";
import { VERDICTS, type Verdict } from "@/lib/plan/types";
import styles from "./list.module.css";

/** With a `source`, each count leads to those of its objects. */
export function VerdictCounts({ counts, source }: { counts: Record<Verdict, number>; source?: string }): ReactNode {
  const present = VERDICTS.filter((verdict) => counts[verdict] > 0);
  return (
    <span className={styles.counts}>
      {present.length === 0 && "No objects"}
      {present.map((verdict) => {
        const { label, tone, icon: Icon } = VERDICT_LOOKS[verdict];
        const text = `${counts[verdict]} ${label.toLowerCase()}`;
        return (
          <span key={verdict} data-tone={tone}>
            <Icon />
            {source === undefined ? (
              text
            ) : (
              <Link href={hrefOf("/objects", { source, verdict })} prefetch={false}>
                {text}
              </Link>
            )}{" "}
          </span>
        );
      })}
    </span>
  );
}
