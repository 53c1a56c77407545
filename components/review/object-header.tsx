import { MessageSquareText } from "lucide-react";
import type { ReactNode } from "react";
import { VerdictBadge } from "@/components/ui/badge";
import { Notice, Notices } from "@/components/ui/notice";
import type { ObjectRow } from "@/lib/api/contract";
import type { Verdict } from "@/lib/plan/plan";
import { CopyLink } from "./copy-link";
import styles from "./review.module.css";

interface Props {
  object: ObjectRow;
  verdict: Verdict;
  status?: ReactNode;
  /** When the plan was made, and how far it was checked. */
  facts: ReactNode;
  actions: ReactNode;
  /** Notices. */
  children?: ReactNode;
}

export function ObjectHeader({ object, verdict, status, facts, actions, children }: Props): ReactNode {
  return (
    <div className={styles.header}>
      <div>
        <div className={styles.title}>
          <h1>
            <span>
              {object.kind} {object.namespace !== null && `${object.namespace}/`}
            </span>
            {object.name}
          </h1>
          <VerdictBadge verdict={verdict} />
          {status}
          <CopyLink />
        </div>
        <p className={styles.facts}>
          Cluster <b>{object.cluster}</b> · source <b>{object.source}</b> · {facts}
        </p>
      </div>
      <div>{actions}</div>
      <div className={styles.notices}>
        <Notices>
          {children}
          {object.note && (
            <Notice tone="grey" icon={MessageSquareText} title="Note">
              {object.note}
            </Notice>
          )}
        </Notices>
      </div>
    </div>
  );
}
