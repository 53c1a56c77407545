"use client";

import { CircleCheck } from "lucide-react";
import type { ReactNode } from "react";
import { Chips } from "@/components/list/chips";
import { ifRenderedFor } from "@/components/list/filter";
import { NoMatch } from "@/components/list/filters";
import { ListPage, Tabs, Toolbar } from "@/components/list/list-page";
import { byId, PagedList } from "@/components/list/paged-list";
import { usePages } from "@/components/list/use-pages";
import { useView } from "@/components/list/use-view";
import { api } from "@/components/live/api";
import { WithinRoles } from "@/components/access/within-roles";
import { Empty } from "@/components/ui/empty";
import { hrefOf } from "@/components/ui/href";
import type { Drift, Page } from "@/lib/model/records";
import { DriftRow, UNNAMED_WRITER } from "./drift-row";
import { describePeriod } from "./period";
import { driftFilterIn, viewIn, VIEWS, type DriftFilter } from "./query";

export function Drifts({ initial }: { initial: { query: DriftFilter; page: Page<Drift> } }): ReactNode {
  const { params, hrefWith } = useView();
  const [view, query] = [viewIn(params), driftFilterIn(params)];
  const pages = usePages({
    key: ["drifts", query],
    topics: ["objects"],
    first: ifRenderedFor(query, initial)?.page,
    fetchPage: (page, signal) => api("GET /drifts", { query: { ...query, ...page }, signal }),
  });
  const tabs = VIEWS.map((one) => ({ label: one.label, href: hrefWith({ view: one.name }), current: one === view }));
  const { source, namespace, manager, from, until } = query;
  const chips = [
    source !== undefined && { label: `Source ${source}`, params: ["source"] },
    namespace !== undefined && { label: namespace ? `In ${namespace}` : "Cluster-scoped", params: ["namespace"] },
    manager !== undefined && { label: manager ? `By ${manager}` : UNNAMED_WRITER, params: ["manager", "unnamed"] },
    from !== undefined && until !== undefined && { label: describePeriod(from, until), params: ["from", "until"] },
  ];
  const empty = chips.some(Boolean) ? (
    <NoMatch unfiltered={hrefOf("/drift", { view: view.name })} />
  ) : (
    <Empty icon={CircleCheck} title="Nothing has drifted">
      <p>A field is listed here when it changes in the cluster and not in its manifest.</p>
      <WithinRoles />
    </Empty>
  );
  return (
    <ListPage title="Drift">
      <Toolbar>
        <Tabs label="Views" tabs={tabs} />
        <Chips chips={chips} />
      </Toolbar>
      <PagedList label="Drift" pages={pages} idOf={byId} empty={empty}>
        {(drift) => <DriftRow {...drift} />}
      </PagedList>
    </ListPage>
  );
}
