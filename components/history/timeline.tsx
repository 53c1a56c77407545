"use client";

import { useQuery } from "@tanstack/react-query";
import Link from "next/link";
import type { ReactNode } from "react";
import { api } from "@/components/live/api";
import { hrefOf } from "@/components/ui/href";
import { Notice } from "@/components/ui/notice";
import { Skeleton } from "@/components/ui/skeleton";
import { Entry } from "./entry";
import styles from "./history.module.css";

const LATEST = 20;

/** What has happened to one object, newest first. It brings no heading. */
export function Timeline({ objectId: object }: { objectId: string }): ReactNode {
  const { data, error } = useQuery({
    queryKey: ["timeline", object],
    queryFn: ({ signal }) => api("GET /history", { query: { object, limit: LATEST }, signal }),
    meta: { topics: ["history"] },
  });

  if (!data) {
    return error ? (
      <Notice tone="red" role="alert" title="The timeline could not be loaded.">
        {error.message}
      </Notice>
    ) : (
      <Skeleton label="Loading the timeline" />
    );
  }
  return (
    <div className={styles.timeline}>
      <ol aria-label="Timeline">
        {data.items.map((entry) => (
          <li key={entry.id}>
            <Entry entry={entry} ofOneObject />
          </li>
        ))}
      </ol>
      {data.items.length === 0 && <p>Driftgate has seen no drift in this object, and has had no change to propose.</p>}
      {data.nextCursor !== null && (
        <p>
          <Link href={hrefOf("/history", { object })} prefetch={false}>
            See its whole history
          </Link>
        </p>
      )}
    </div>
  );
}
