import { useQuery } from "@tanstack/react-query";
import { CornerDownRight } from "lucide-react";
import Link from "next/link";
import type { ReactNode } from "react";
import { api } from "@/components/live/api";
import { hrefOf } from "@/components/ui/href";
import { Notice } from "@/components/ui/notice";
import { describeRef } from "@/lib/manifest/identity";
import type { Verdict } from "@/lib/plan/types";
import { plural } from "@/lib/text/wording";
import styles from "./revision.module.css";

const CHANGING: Verdict[] = ["create", "update", "recreate"];
const MAX_NAMED = 5;

/**
 * What Flux or Argo CD would go on to change. These objects have no review, but they are what an approval of a
 * HelmRelease or an Application comes to. `from` narrows it to those of one object.
 */
export function DerivedChanges({ source, from }: { source: string; from?: string }): ReactNode {
  const { data } = useQuery({
    queryKey: ["derived-changes", source],
    queryFn: ({ signal }) => api("GET /objects", { query: { source, verdict: CHANGING, limit: 1000 }, signal }),
    meta: { topics: ["objects"] },
  });
  const changes = data?.items.filter(({ derivedFrom }) => derivedFrom && (from ?? derivedFrom.id) === derivedFrom.id);
  if (!changes?.length) return null;
  return (
    <Notice tone="grey" icon={CornerDownRight} title={plural(changes.length, "derived object")}>
      would change. Flux or Argo CD writes {changes.length === 1 ? "it" : "them"}, and Driftgate does not.{" "}
      {changes.length > MAX_NAMED && (
        <Link href={hrefOf("/objects", { source })} prefetch={false}>
          See all
        </Link>
      )}
      {changes.slice(0, MAX_NAMED).map((object) => (
        <span key={object.id} className={styles.unplanned}>
          <Link href={`/objects/${object.id}`} prefetch={false}>
            {describeRef(object)}
          </Link>
          : {object.summary}
        </span>
      ))}
    </Notice>
  );
}
