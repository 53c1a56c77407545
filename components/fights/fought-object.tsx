"use client";

import type { ReactNode } from "react";
import { ListPage } from "@/components/list/list-page";
import { Notice } from "@/components/ui/notice";
import { describeRef } from "@/lib/manifest/identity";
import type { FightInFull } from "@/lib/model/records";
import { FightCard } from "./fight-card";
import styles from "./fights.module.css";

/** The page of an object that only a gate has seen, and that so has no plan to show. */
export function FoughtObject({ fight }: { fight: FightInFull }): ReactNode {
  return (
    <ListPage title={describeRef(fight)}>
      <section className={styles.section} aria-label="Fight">
        <h2>{fight.endedAt ? "Its fight is over" : "It is in a fight"}</h2>
        <FightCard fight={fight} untitled />
      </section>
      <section className={styles.section} aria-label="In the cluster">
        <h2>In the cluster</h2>
        {fight.observed === null ? (
          <Notice tone="amber" title="The object cannot be shown.">
            {fight.problem}
          </Notice>
        ) : (
          <pre className={styles.live}>{fight.observed}</pre>
        )}
      </section>
    </ListPage>
  );
}
