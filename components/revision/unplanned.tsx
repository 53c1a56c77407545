import Link from "next/link";
import type { ReactNode } from "react";
import { VERDICT_LOOKS } from "@/components/ui/badge";
import { hrefOf } from "@/components/ui/href";
import { Notice } from "@/components/ui/notice";
import { describeRef } from "@/lib/manifest/identity";
import type { Revision, SharedRevision } from "@/lib/model/records";
import { plural } from "@/lib/text/wording";
import styles from "./revision.module.css";

const CAUSES = [
  ["invalid", "cannot be applied as written"],
  ["unknown", "could not be compared with the cluster"],
  ["orphaned", "left the source but not the cluster"],
  ["skipped", "left alone by convention"],
] as const;
const MAX_NAMED = 3;

/** These objects have no row, so a revision that was approved whole would otherwise look complete. */
export function Unplanned({ revision }: { revision: Revision | SharedRevision }): ReactNode {
  return CAUSES.filter(([verdict]) => revision.counts[verdict] > 0).map(([verdict, cause]) => {
    const count = revision.counts[verdict];
    const named = revision.unplanned.filter((object) => object.verdict === verdict).slice(0, MAX_NAMED);
    return (
      <Notice key={verdict} tone="amber" icon={VERDICT_LOOKS[verdict].icon} title={plural(count, `${verdict} object`)}>
        {cause}, and no approval here writes {count === 1 ? "it" : "them"}.{" "}
        {"id" in revision && count > named.length && (
          <Link href={hrefOf("/objects", { source: revision.source, verdict })} prefetch={false}>
            See all
          </Link>
        )}
        {named.map((object, index) => (
          <span key={index} className={styles.unplanned}>
            {isLinked(object) ? (
              <>
                <Link href={`/objects/${object.id}`} prefetch={false}>
                  {describeRef(object)}
                </Link>
                : {object.summary}
              </>
            ) : (
              describeRef(object)
            )}
          </span>
        ))}
      </Notice>
    );
  });
}

/** A share link names these objects, and says no more of them. */
function isLinked(object: SharedRevision["unplanned"][number]): object is Revision["unplanned"][number] {
  return "id" in object;
}
