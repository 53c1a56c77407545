import Link from "next/link";
import type { ReactNode } from "react";
import { VerdictBadge } from "@/components/ui/badge";
import { hrefOf } from "@/components/ui/href";
import { ShowMore, useShown } from "@/components/ui/show-more";
import { describeRef } from "@/lib/manifest/identity";
import type { SourcePreview } from "@/lib/model/records";
import { describeFolded } from "@/lib/report/causes";
import styles from "./preview.module.css";

type Listed = Omit<SourcePreview["objects"][number], "plan">;

/** What differs with or without the previewed change. */
export function FoldedDrift({ id, objects }: { id: string; objects: Listed[] }): ReactNode {
  const [shown, more] = useShown(objects, 50);
  if (objects.length === 0) return null;
  return (
    <details className={styles.folded}>
      <summary>{describeFolded(objects.length)}</summary>
      <ul>
        {shown.map((object) => (
          <li key={object.id}>
            <VerdictBadge verdict={object.verdict} />
            <Link href={hrefOf(`/previews/${id}`, { object: object.id })} prefetch={false}>
              {describeRef(object)}
            </Link>
            <span>{object.summary}</span>
          </li>
        ))}
      </ul>
      <ShowMore {...more} what="objects" />
    </details>
  );
}
