import { Anchor, CircleX } from "lucide-react";
import Link from "next/link";
import type { ReactNode } from "react";
import { StepCause, StepName } from "@/components/steps/step-name";
import { Notice } from "@/components/ui/notice";
import { ShowMore, useShown } from "@/components/ui/show-more";
import type { RevisionRow } from "@/lib/model/records";
import styles from "./inbox.module.css";

/** A failed rollout leaves no row in the inbox, and a hook's row does not say that it holds up a release. */
export function StoppedRevisions({ revisions }: { revisions: RevisionRow[] }): ReactNode {
  const [shown, more] = useShown(revisions, 3);
  if (revisions.length === 0) return null;
  return (
    <section className={styles.stopped} aria-label="Stopped revisions">
      {shown.map(({ id, source, outcome, stoppedAt }) => {
        const hasFailed = outcome === "failed";
        return (
          <Notice
            key={id}
            tone={hasFailed ? "red" : "amber"}
            icon={hasFailed ? CircleX : Anchor}
            title={
              <Link href={`/revisions/${id}`} prefetch={false}>
                The revision of {source} {hasFailed ? "has failed" : "waits for a person"}.
              </Link>
            }
          >
            {stoppedAt && (
              <>
                <StepName step={stoppedAt} />. <StepCause step={stoppedAt} />
              </>
            )}
          </Notice>
        );
      })}
      <ShowMore {...more} what="revisions" />
    </section>
  );
}
