"use client";

import { useInfiniteQuery, useMutation, useQueryClient } from "@tanstack/react-query";
import Link from "next/link";
import type { ReactNode } from "react";
import { useIdentity } from "@/components/access/identity";
import { api } from "@/components/live/api";
import { Age } from "@/components/ui/age";
import { Button } from "@/components/ui/button";
import { Notice } from "@/components/ui/notice";
import { Skeleton } from "@/components/ui/skeleton";
import type { Share } from "@/lib/model/records";
import { PARTICIPANT, whyForbidden, whyNotManageAccess } from "@/lib/model/requirement";
import { titleOfFailure } from "../ui/failure";
import { Validity } from "./expiry";
import styles from "./share.module.css";

export type ShareSubject = { reconciliationId: string } | { revisionId: string };

interface Props {
  /** Without one, every link that has not expired is listed. */
  subject?: ShareSubject;
  onRevoked?: (id: string) => void;
}

export function ShareList({ subject, onRevoked }: Props): ReactNode {
  const identity = useIdentity();
  const client = useQueryClient();
  const list = useInfiniteQuery({
    queryKey: ["shares", subject],
    queryFn: ({ pageParam: cursor, signal }) => api("GET /shares", { query: { ...subject, cursor }, signal }),
    initialPageParam: undefined as string | undefined,
    getNextPageParam: ({ nextCursor }) => nextCursor,
    meta: { topics: ["shares"] },
  });
  const revoke = useMutation({
    mutationFn: (id: string) => api("DELETE /shares/{id}", { params: { id } }),
    onSuccess: (_, id) => onRevoked?.(id),
    onSettled: () => client.invalidateQueries({ queryKey: ["shares"] }),
  });
  const enable = useMutation({
    mutationFn: (id: string) => api("POST /shares/{id}/enable", { params: { id } }),
    onSettled: () => client.invalidateQueries({ queryKey: ["shares"] }),
  });
  const shares = list.data?.pages.flatMap(({ items }) => items);
  const error = revoke.error ?? enable.error ?? list.error;

  return (
    <div className={styles.list}>
      {error && (
        <Notice tone="red" role="alert" title={revoke.error && titleOfFailure(error, "The link was not revoked.")}>
          {error.message}
        </Notice>
      )}
      {list.isPending && <Skeleton label="Loading links" />}
      {shares?.length === 0 && <p>No links are live.</p>}
      <ul aria-label="Live links">
        {shares?.map((share) => (
          <li key={share.id}>
            <p>
              {!subject && (
                <Link href={pageOf(share)} prefetch={false}>
                  {share.title}
                </Link>
              )}{" "}
              Made by <b>{share.createdBy}</b> <Age at={share.createdAt} /> · <Validity of={share} />
            </p>
            {share.suspended && (
              <Button
                disabledReason={whyNotManageAccess(identity)}
                disabled={enable.isPending}
                onClick={() => enable.mutate(share.id)}
              >
                Enable
              </Button>
            )}
            <Button
              disabledReason={whyForbidden(identity, share.person === identity.person ? PARTICIPANT : "admin", {
                source: share.source,
              })}
              disabled={revoke.isPending}
              onClick={() => revoke.mutate(share.id)}
            >
              Revoke
            </Button>
          </li>
        ))}
      </ul>
      {list.hasNextPage && <Button onClick={() => void list.fetchNextPage()}>Show more links</Button>}
    </div>
  );
}

function pageOf({ revisionId, reconciliationId }: Share): string {
  return reconciliationId === null ? `/revisions/${revisionId}` : `/reconciliations/${reconciliationId}`;
}
