import { Anchor, CornerDownRight, Hand, StickyNote, type LucideIcon } from "lucide-react";
import Link from "next/link";
import type { ReactNode } from "react";
import { HOOK_LABELS } from "@/components/steps/looks";
import { VerdictBadge } from "@/components/ui/badge";
import type { Tone } from "@/components/ui/tone";
import { describeRef } from "@/lib/manifest/identity";
import type { ObjectRow } from "@/lib/model/records";
import type { Verdict } from "@/lib/plan/types";
import styles from "./row.module.css";

interface Props {
  href: string;
  object: ObjectRow;
  verdict: Verdict;
  summary: string;
  checkbox?: ReactNode;
  /** Beside the verdict. Null keeps its column empty. */
  health?: ReactNode;
  aside: ReactNode;
  children?: ReactNode;
}

export function Row({ href, object, verdict, summary, checkbox, health, aside, children }: Props): ReactNode {
  return (
    <div className={styles.row}>
      {checkbox && <label className={styles.check}>{checkbox}</label>}
      <span className={styles.verdict}>
        <VerdictBadge verdict={verdict} />
      </span>
      {health !== undefined && <span className={styles.health}>{health}</span>}
      <div className={styles.body}>
        <p className={styles.title}>
          <Link href={href} prefetch={false} title={`${describeRef(object)}\n${summary}`}>
            {object.kind} {object.namespace !== null && `${object.namespace}/`}
            <strong>{object.name}</strong>
          </Link>{" "}
          <span className={styles.summary}>{summary}</span>
        </p>
        {object.hook && (
          <Remark tone="violet" icon={Anchor}>
            {HOOK_LABELS[object.hook]}
          </Remark>
        )}
        {object.requester !== null && (
          <Remark tone="grey" icon={Hand}>
            Requested by {object.requester}
          </Remark>
        )}
        {object.derivedFrom && (
          <Remark tone="grey" icon={CornerDownRight}>
            From {describeRef(object.derivedFrom)}
          </Remark>
        )}
        {object.note && (
          <Remark tone="grey" icon={StickyNote}>
            {object.note}
          </Remark>
        )}
        {children}
      </div>
      <div className={styles.aside}>{aside}</div>
    </div>
  );
}

/** One line under a row's title, cut where it does not fit. The row's own page has the rest. */
export function Remark({
  tone,
  icon: Icon,
  children,
}: {
  tone: Tone;
  icon: LucideIcon;
  children: ReactNode;
}): ReactNode {
  return (
    <p className={styles.remark} data-tone={tone}>
      <Icon />
      <span>{children}</span>
    </p>
  );
}
