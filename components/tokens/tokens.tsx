"use client";

import { useInfiniteQuery, useMutation, useQueryClient } from "@tanstack/react-query";
import { Plus } from "lucide-react";
import { useState, type ReactNode } from "react";
import { useIdentity } from "@/components/access/identity";
import { api } from "@/components/live/api";
import { Validity } from "@/components/share/expiry";
import { Age } from "@/components/ui/age";
import { Button } from "@/components/ui/button";
import { Dialog } from "@/components/ui/dialog";
import { Notice } from "@/components/ui/notice";
import { Skeleton } from "@/components/ui/skeleton";
import { describeGrants, LAPSE_DAYS } from "@/lib/model/may";
import type { Token } from "@/lib/model/records";
import { whyNotManageAccess } from "@/lib/model/requirement";
import { NewTokenDialog } from "./new-token-dialog";
import styles from "./tokens.module.css";

export function Tokens(): ReactNode {
  const identity = useIdentity();
  const client = useQueryClient();
  const [making, setMaking] = useState(false);
  const [revoking, setRevoking] = useState<Token>();
  const list = useInfiniteQuery({
    queryKey: ["tokens"],
    queryFn: ({ pageParam: cursor, signal }) => api("GET /tokens", { query: { cursor }, signal }),
    initialPageParam: undefined as string | undefined,
    getNextPageParam: ({ nextCursor }) => nextCursor,
    meta: { topics: ["history"] },
  });
  const enable = useMutation({
    mutationFn: (id: string) => api("POST /tokens/{id}/enable", { params: { id } }),
    onSettled: () => client.invalidateQueries({ queryKey: ["tokens"] }),
  });
  const error = enable.error ?? list.error;
  const tokens = list.data?.pages.flatMap(({ items }) => items);

  return (
    <section className={styles.tokens} aria-label="API tokens">
      <div className={styles.heading}>
        <h2>API tokens</h2>
        <Button variant="primary" onClick={() => setMaking(true)}>
          <Plus /> New token
        </Button>
      </div>
      <p>
        A token lets a script act as its maker, with no more than the rights that they hold at the time. It lapses{" "}
        {LAPSE_DAYS} days after their last sign-in. One that belongs to no person does not lapse.
      </p>
      {tokens?.some(({ suspended }) => suspended) && (
        <Notice tone="amber" title="The database was restored from a backup.">
          Tokens and share links that were revoked since then have come back, so all were suspended. An admin enables
          those that are still wanted.
        </Notice>
      )}
      {error && <Notice tone="red" role="alert" title={error.message} />}
      {list.isPending && <Skeleton label="Loading tokens" />}
      {tokens?.length === 0 && <p>No tokens are live.</p>}
      <ul>
        {tokens?.map((token) => (
          <li key={token.id}>
            <div>
              <b>{token.name}</b> · {describeGrants(token.grants)}
              {token.pipeline && " · belongs to no person"}
              <p>
                Made by{" "}
                {token.person === identity.person && token.createdBy === identity.name ? "you" : token.createdBy}{" "}
                <Age at={token.createdAt} /> ·{" "}
                {token.lastUsedAt === null ? (
                  "never used"
                ) : (
                  <>
                    used <Age at={token.lastUsedAt} />
                  </>
                )}{" "}
                · <Validity of={token} />
              </p>
            </div>
            {token.suspended && (
              <Button
                aria-label={`Enable ${token.name}`}
                disabledReason={whyNotManageAccess(identity)}
                disabled={enable.isPending}
                onClick={() => enable.mutate(token.id)}
              >
                Enable
              </Button>
            )}
            <Button aria-label={`Revoke ${token.name}`} onClick={() => setRevoking(token)}>
              Revoke…
            </Button>
          </li>
        ))}
      </ul>
      {list.hasNextPage && <Button onClick={() => void list.fetchNextPage()}>Show more tokens</Button>}
      {making && <NewTokenDialog onClose={() => setMaking(false)} />}
      {revoking && <RevokeDialog token={revoking} onClose={() => setRevoking(undefined)} />}
    </section>
  );
}

function RevokeDialog({ token: { id, name }, onClose }: { token: Token; onClose: () => void }): ReactNode {
  const client = useQueryClient();
  const revoke = useMutation({
    mutationFn: () => api("DELETE /tokens/{id}", { params: { id } }),
    onSuccess: onClose,
    onSettled: () => client.invalidateQueries({ queryKey: ["tokens"] }),
  });
  return (
    <Dialog
      title={`Revoke the token ${name}?`}
      onClose={onClose}
      onSubmit={() => revoke.mutate()}
      action={
        <Button type="submit" variant="danger" disabled={revoke.isPending}>
          Revoke
        </Button>
      }
    >
      <p>
        Whatever uses it stops working at once. So do the links made with it, and its approvals that have not been
        written yet. This cannot be undone.
      </p>
      {revoke.error && <Notice tone="red" role="alert" title={revoke.error.message} />}
    </Dialog>
  );
}
