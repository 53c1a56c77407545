"use client";

import type { ReactNode } from "react";
import { ifRenderedFor, NO_NAMESPACE } from "@/components/list/filter";
import { ListPage } from "@/components/list/list-page";
import { NoSources } from "@/components/list/no-sources";
import { useView } from "@/components/list/use-view";
import { useConnection } from "@/components/live/live-provider";
import { Notice } from "@/components/ui/notice";
import { DEPLOYED_BY } from "@/lib/model/discovered";
import type { Summary, SummaryQuery } from "@/lib/model/records";
import { DriftPlot } from "./drift-plot";
import { counted } from "./figures";
import { Breakdown, InSync } from "./in-sync";
import styles from "./overview.module.css";
import { Link } from "./panel";
import { summaryQueryIn } from "./query";
import { AwaitingReview, Causes, Oldest, Riskiest } from "./short-lists";
import { useSummary } from "./use-summary";

export function Overview({ initial }: { initial: { query: SummaryQuery; summary: Summary } }): ReactNode {
  const query = summaryQueryIn(useView().params);
  const { summary = initial.summary, error } = useSummary(query, ifRenderedFor(query, initial)?.summary);
  const { total, failing } = summary.sources;
  // While the connection is down, the shell says so.
  const isStale = useConnection() === "live" && error !== null;
  const sources = total > 0 && (
    <Link href="/sources" className={styles.sources}>
      {counted(total, "source")}
    </Link>
  );
  return (
    <ListPage title="Overview" tools={sources}>
      {isStale && (
        <Notice tone="red" role="alert" title="These figures may be out of date.">
          {error.message}
        </Notice>
      )}
      {failing > 0 && (
        <Notice
          tone="amber"
          title={<Link href="/sources?view=failing">{counted(failing, "source")} with an error.</Link>}
        >
          The figures count what such a source last loaded, if anything.
        </Notice>
      )}
      {total === 0 ? <NoSources /> : <Panels {...summary} />}
    </ListPage>
  );
}

function Panels({ objects, deployers, namespaces, drift, plot, review }: Summary): ReactNode {
  return (
    <div className={styles.panels}>
      <InSync tally={objects} />
      <DriftPlot drift={drift} plot={plot} />
      <AwaitingReview review={review} />
      <Riskiest drift={drift} />
      <Oldest drift={drift} />
      <Causes drift={drift} />
      <Breakdown
        by="deployer"
        rows={deployers.map(({ deployer, ...tally }) => ({
          label: DEPLOYED_BY[deployer],
          filter: { deployer },
          tally,
        }))}
      />
      <Breakdown
        by="namespace"
        rows={namespaces.map(({ namespace, ...tally }) => ({
          label: namespace ?? "Cluster-scoped",
          filter: { namespace: namespace ?? NO_NAMESPACE },
          tally,
        }))}
      />
    </div>
  );
}
