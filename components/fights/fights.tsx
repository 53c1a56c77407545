"use client";

import { Swords } from "lucide-react";
import Link from "next/link";
import type { ReactNode } from "react";
import { WithinRoles } from "@/components/access/within-roles";
import { ListPage } from "@/components/list/list-page";
import { usePages } from "@/components/list/use-pages";
import { api } from "@/components/live/api";
import { Button } from "@/components/ui/button";
import { Empty } from "@/components/ui/empty";
import { Notice } from "@/components/ui/notice";
import type { Fight, Page } from "@/lib/model/records";
import { FightCard } from "./fight-card";
import styles from "./fights.module.css";

export function Fights({ first }: { first: Page<Fight> }): ReactNode {
  const { items = [], ...pages } = usePages({
    key: ["fights"],
    // A fight links to its object's open reconciliation.
    topics: ["fights", "reconciliations"],
    first,
    fetchPage: (query, signal) => api("GET /fights", { query, signal }),
  });
  const sections = [
    { title: "Going on", fights: items.filter(({ endedAt }) => endedAt === null) },
    { title: "Over", fights: items.filter(({ endedAt }) => endedAt !== null) },
  ].filter(({ fights }) => fights.length > 0);

  return (
    <ListPage title="Fights">
      {pages.error && (
        <Notice tone="red" role="alert" action={<Button onClick={pages.retry}>Try again</Button>}>
          {pages.error.message}
        </Notice>
      )}
      {items.every(({ endedAt }) => endedAt !== null) && (
        <Empty icon={Swords} title="Nothing is fighting">
          <p>
            A fight is a field that two writers keep changing back, a drifted field that never stops changing, or a
            writer that keeps sending writes which change nothing.
          </p>
          <p>
            Driftgate looks for the first two in every object that it tracks. To see the third, and objects that have no
            manifest, an admin can add a gate under{" "}
            <Link href="/sources" prefetch={false}>
              Sources
            </Link>
            .
          </p>
          <WithinRoles />
        </Empty>
      )}
      {sections.map(({ title, fights }) => (
        <section key={title} className={styles.section} aria-label={title}>
          <h2>{title}</h2>
          {fights.map((fight) => (
            <FightCard key={fight.id} fight={fight} />
          ))}
        </section>
      ))}
      {pages.hasMore && (
        <div>
          <Button onClick={pages.loadMore}>Show more fights</Button>
        </div>
      )}
    </ListPage>
  );
}
