import Link from "next/link";
import type { ReactNode } from "react";
import { VERDICT_LOOKS } from "@/components/ui/badge";
import { hrefOf } from "@/components/ui/href";
import { VERDICTS, type Verdict } from "@/lib/plan/types";
import styles from "./list.module.css";

interface Props {
  counts: Record<Verdict, number>;
  /** With it, each count leads to those of its objects. */
  source?: string;
  /** Whether the reader sees only a part of the source. */
  partial?: boolean;
}

export function VerdictCounts({ counts, source, partial }: Props): ReactNode {
  const present = VERDICTS.filter((verdict) => counts[verdict] > 0);
  return (
    <span className={styles.counts}>
      {present.length === 0 && (partial ? "None that you may see" : "No objects")}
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
