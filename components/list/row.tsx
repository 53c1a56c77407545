import Link from "next/link";
import type { ReactNode } from "react";
import { VerdictBadge } from "@/components/ui/badge";
import type { ObjectRow } from "@/lib/api/contract";
import { describeRef } from "@/lib/manifest/identity";
import type { Verdict } from "@/lib/plan/plan";
import styles from "./row.module.css";

interface Props {
  href: string;
  object: ObjectRow;
  verdict: Verdict;
  summary: string;
  checkbox?: ReactNode;
  aside: ReactNode;
  children?: ReactNode;
}

export function Row({ href, object, verdict, summary, checkbox, aside, children }: Props): ReactNode {
  return (
    <li className={styles.row}>
      {checkbox && <label className={styles.check}>{checkbox}</label>}
      <span className={styles.verdict}>
        <VerdictBadge verdict={verdict} />
      </span>
      <div className={styles.body}>
        <p>
          <Link href={href} prefetch={false} title={describeRef(object)}>
            {object.kind} {object.namespace !== null && `${object.namespace}/`}
            <strong>{object.name}</strong>
          </Link>{" "}
          <span className={styles.summary}>{summary}</span>
        </p>
        {object.note && <p className={styles.note}>{object.note}</p>}
        {children}
      </div>
      <div className={styles.aside}>{aside}</div>
    </li>
  );
}
