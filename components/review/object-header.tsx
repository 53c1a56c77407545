import { MessageSquareText } from "lucide-react";
import Link from "next/link";
import { useRouter } from "next/navigation";
import type { ReactNode } from "react";
import { FightNotice } from "@/components/fights/fight-notice";
import { useKeys } from "@/components/keys/use-keys";
import { DerivedChanges } from "@/components/revision/derived-changes";
import { HookBadge } from "@/components/steps/looks";
import { VerdictBadge } from "@/components/ui/badge";
import { Notice, Notices } from "@/components/ui/notice";
import { describeRef } from "@/lib/manifest/identity";
import type { ObjectRow } from "@/lib/model/records";
import type { Verdict } from "@/lib/plan/types";
import { CopyLink } from "./copy-link";
import { lastList } from "./last-list";
import styles from "./review.module.css";

const DEPLOYS_OTHERS = /^((kustomize|helm)\.toolkit\.fluxcd|argoproj)\.io\//;

interface Props {
  object: ObjectRow;
  revisionId: string | null;
  verdict: Verdict;
  status?: ReactNode;
  /** When the plan was made, and how far it was checked. */
  facts: ReactNode;
  actions: ReactNode;
  /** Quiet buttons. */
  tools: ReactNode;
  /** Notices. */
  children?: ReactNode;
}

export function ObjectHeader({
  object,
  revisionId,
  verdict,
  status,
  facts,
  actions,
  tools,
  children,
}: Props): ReactNode {
  const router = useRouter();
  useKeys("Review", [{ keys: ["u"], label: "Back to the list", run: () => router.push(lastList()) }]);
  return (
    <div className={styles.header}>
      <div className={styles.title}>
        <h1>
          <span>
            {object.kind} {object.namespace !== null && `${object.namespace}/`}
          </span>
          {object.name}
        </h1>
        <span className={styles.status}>
          <VerdictBadge verdict={verdict} />
          <HookBadge phase={object.hook} />
          {status}
        </span>
      </div>
      <div className={styles.decide}>{actions}</div>
      <div className={styles.details}>
        <p className={styles.facts}>
          Cluster <b>{object.cluster}</b> · source{" "}
          <Link href={`/sources/${object.source}`} prefetch={false}>
            <b>{object.source}</b>
          </Link>{" "}
          ·{" "}
          {revisionId === null ? (
            <>
              requested by <b>{object.requester}</b>
            </>
          ) : (
            <Link href={`/revisions/${revisionId}`} prefetch={false}>
              revision
            </Link>
          )}{" "}
          {object.derivedFrom && (
            <>
              · from{" "}
              <Link href={`/objects/${object.derivedFrom.id}`} prefetch={false}>
                {describeRef(object.derivedFrom)}
              </Link>{" "}
            </>
          )}
          {object.file !== null && (
            <>
              · file <b>{object.file}</b>{" "}
            </>
          )}
          · {facts}
        </p>
        <div className={styles.tools}>
          <CopyLink />
          {tools}
        </div>
      </div>
      <div className={styles.notices}>
        <Notices>
          {children}
          <FightNotice object={object} />
          {DEPLOYS_OTHERS.test(object.apiVersion) && <DerivedChanges source={object.source} from={object.id} />}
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
