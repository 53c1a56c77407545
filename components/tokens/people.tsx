"use client";

import { useInfiniteQuery, useMutation, useQueryClient } from "@tanstack/react-query";
import { useState, type ReactNode } from "react";
import { api } from "@/components/live/api";
import { Moment } from "@/components/share/expiry";
import { Age } from "@/components/ui/age";
import { Button } from "@/components/ui/button";
import { Dialog } from "@/components/ui/dialog";
import { Notice } from "@/components/ui/notice";
import { Skeleton } from "@/components/ui/skeleton";
import type { KnownPerson } from "@/lib/model/records";
import { stoppageOf } from "@/lib/model/why-not";
import styles from "./tokens.module.css";

export function People(): ReactNode {
  const [removing, setRemoving] = useState<KnownPerson>();
  const list = useInfiniteQuery({
    queryKey: ["people"],
    queryFn: ({ pageParam: cursor, signal }) => api("GET /people", { query: { cursor }, signal }),
    initialPageParam: undefined as string | undefined,
    getNextPageParam: ({ nextCursor }) => nextCursor,
    meta: { topics: ["history"] },
  });
  const people = list.data?.pages.flatMap(({ items }) => items).sort((a, b) => a.name.localeCompare(b.name));

  return (
    <section className={styles.tokens} aria-label="People">
      <div className={styles.heading}>
        <h2>People</h2>
      </div>
      <p>Driftgate hears from the provider only when someone signs in. When they leave, remove them here too.</p>
      {list.error && <Notice tone="red" role="alert" title={list.error.message} />}
      {list.isPending && <Skeleton label="Loading people" />}
      {people?.length === 0 && <p>Nobody has signed in with a provider.</p>}
      <ul>
        {people?.map((person) => (
          <li key={person.person}>
            <div>
              <b>{person.name}</b>
              {person.groups.length > 0 && ` · ${person.groups.join(", ")}`}
              <p>
                Signed in <Age at={person.signedInAt} /> · tokens and links{" "}
                {stoppageOf({ ...person, suspended: false }) ? "lapsed" : "lapse"} <Moment at={person.lapsesAt} />
              </p>
            </div>
            <Button aria-label={`Remove ${person.name}`} onClick={() => setRemoving(person)}>
              Remove…
            </Button>
          </li>
        ))}
      </ul>
      {list.hasNextPage && <Button onClick={() => void list.fetchNextPage()}>Show more people</Button>}
      {removing && <RemoveDialog whom={removing} onClose={() => setRemoving(undefined)} />}
    </section>
  );
}

function RemoveDialog({ whom: { person, name }, onClose }: { whom: KnownPerson; onClose: () => void }): ReactNode {
  const client = useQueryClient();
  const remove = useMutation({
    mutationFn: () => api("POST /people/remove", { body: { person } }),
    onSuccess: onClose,
    onSettled: () => Promise.all(["people", "tokens"].map((key) => client.invalidateQueries({ queryKey: [key] }))),
  });
  return (
    <Dialog
      title={`Remove ${name}?`}
      onClose={onClose}
      onSubmit={() => remove.mutate()}
      action={
        <Button type="submit" variant="danger" disabled={remove.isPending}>
          Remove
        </Button>
      }
    >
      <p>
        This ends their sessions, tokens and share links, and their approvals that have not been written yet. It cannot
        be undone. Tokens that they made for pipelines stay.
      </p>
      <p>They can sign in again for as long as the provider and the roles let them.</p>
      {remove.error && <Notice tone="red" role="alert" title={remove.error.message} />}
    </Dialog>
  );
}
