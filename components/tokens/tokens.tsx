"use client";

import { useInfiniteQuery, useMutation, useQueryClient } from "@tanstack/react-query";
import { Plus } from "lucide-react";
import { useState, type ReactNode } from "react";
import { useIdentity } from "@/components/access/identity";
import { api } from "@/components/live/api";
import { Expiry } from "@/components/share/expiry";
import { Age } from "@/components/ui/age";
import { Button } from "@/components/ui/button";
import { Dialog } from "@/components/ui/dialog";
import { Notice } from "@/components/ui/notice";
import { Skeleton } from "@/components/ui/skeleton";
import type { Token } from "@/lib/api/contract";
import { describeGrant } from "@/lib/api/describe-grant";
import { NewTokenDialog } from "./new-token-dialog";
import styles from "./tokens.module.css";

export function Tokens(): ReactNode {
  const { person } = useIdentity();
  const [making, setMaking] = useState(false);
  const [revoking, setRevoking] = useState<Token>();
  const list = useInfiniteQuery({
    queryKey: ["tokens"],
    queryFn: ({ pageParam: cursor, signal }) => api("GET /tokens", { query: { cursor }, signal }),
    initialPageParam: undefined as string | undefined,
    getNextPageParam: ({ nextCursor }) => nextCursor,
    meta: { topics: ["history"] },
  });
  const tokens = list.data?.pages.flatMap(({ items }) => items);

  return (
    <section className={styles.tokens} aria-label="API tokens">
      <div className={styles.heading}>
        <h2>API tokens</h2>
        <Button variant="primary" onClick={() => setMaking(true)}>
          <Plus /> New token
        </Button>
      </div>
      <p>A token lets a script act as its maker, with no more than the rights that they hold at the time.</p>
      {list.error && <Notice tone="red" role="alert" title={list.error.message} />}
      {list.isPending && <Skeleton label="Loading tokens" />}
      {tokens?.length === 0 && <p>No tokens are live.</p>}
      <ul>
        {tokens?.map((token) => (
          <li key={token.id}>
            <div>
              <b>{token.name}</b> · {describeGrant(token)}
              <p>
                Made by {token.person === person ? "you" : token.createdBy} <Age at={token.createdAt} /> ·{" "}
                {token.lastUsedAt === null ? (
                  "never used"
                ) : (
                  <>
                    used <Age at={token.lastUsedAt} />
                  </>
                )}{" "}
                · <Expiry at={token.expiresAt} />
              </p>
            </div>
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
      <p>Whatever uses it stops working at once. This cannot be undone.</p>
      {revoke.error && <Notice tone="red" role="alert" title={revoke.error.message} />}
    </Dialog>
  );
}
