"use client";

import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { Inbox as InboxIcon } from "lucide-react";
import Link from "next/link";
import { useEffect, type ReactNode } from "react";
import { preloadDiffWhenIdle } from "@/components/diff/preload";
import { Chips } from "@/components/list/chips";
import { filterIn, ifRenderedFor, isFiltered } from "@/components/list/filter";
import { choicesOf, Filters, NoMatch } from "@/components/list/filters";
import { ListPage, Tabs, Toolbar } from "@/components/list/list-page";
import { NoSources } from "@/components/list/no-sources";
import { Search } from "@/components/list/search";
import { usePages } from "@/components/list/use-pages";
import { useView } from "@/components/list/use-view";
import { api } from "@/components/live/api";
import { useOverview } from "@/components/live/use-overview";
import { Empty } from "@/components/ui/empty";
import { hrefOf } from "@/components/ui/href";
import { NewWriters } from "@/components/writers/new-writers";
import type {
  Overview,
  Page,
  ReconciliationFacets,
  ReconciliationFilter,
  ReconciliationRow,
} from "@/lib/model/records";
import { plural } from "@/lib/text/wording";
import { FailingSources } from "./failing-sources";
import type { Waiting } from "./find-waiting";
import { ObservedDrift } from "./observed-drift";
import { Reconciliations } from "./reconciliations";
import { Unplanned } from "./unplanned";
import { queryIn, stateIn, viewIn, VIEWS, WAITING, type View } from "./views";
import { WaitingRevisions } from "./waiting-revisions";

interface Props {
  initial: {
    query: ReconciliationFilter;
    page: Page<ReconciliationRow>;
    facets: ReconciliationFacets;
    waiting: Waiting;
    overview: Overview;
  };
}

export function Inbox({ initial }: Props): ReactNode {
  const { params, hrefWith } = useView();
  const [view, state, query] = [viewIn(params), stateIn(params), queryIn(params)];
  const rendered = ifRenderedFor(query, initial);
  const overview = useOverview() ?? initial.overview;
  const pages = usePages({
    key: ["reconciliations", query],
    topics: ["reconciliations", "objects"],
    first: rendered?.page,
    fetchPage: (page, signal) =>
      api("GET /reconciliations", { query: { ...query, ...page, order: view.order }, signal }),
  });
  const { data: facets } = useQuery({
    queryKey: ["reconciliation-facets", query],
    queryFn: ({ signal }) => api("GET /reconciliations/facets", { query, signal }),
    meta: { topics: ["reconciliations"] },
    initialData: rendered?.facets,
    placeholderData: keepPreviousData,
  });

  const hasRows = Boolean(pages.items?.length);
  useEffect(() => (hasRows ? preloadDiffWhenIdle() : undefined), [hasRows]);

  const nameOf = (one: View): string | null => (one === WAITING ? null : one.name);
  const tabs = VIEWS.map((one) => ({
    label: one.label,
    href: hrefWith({ view: nameOf(one), state: null }),
    count: facets && countOf(one, facets),
    current: one === view,
  }));
  const empty = isFiltered({ ...filterIn(params), state }) ? (
    <NoMatch unfiltered={hrefOf("/", { view: nameOf(view) })} />
  ) : (
    <NothingHere view={view} overview={overview} />
  );

  return (
    <ListPage title="Inbox" tools={<Search label="Search the inbox" />}>
      <Unplanned verdicts={overview.verdicts}>
        <FailingSources />
        <ObservedDrift />
        <NewWriters />
      </Unplanned>
      <WaitingRevisions initial={initial.waiting} />
      <Toolbar>
        <Tabs label="Views" tabs={tabs} />
        <Filters choices={choicesOf(facets, ["cluster", "source", "namespace", "kind", "verdict"])} />
      </Toolbar>
      <Chips chips={[state !== undefined && { label: `Only ${state}`, params: ["state"] }]} />
      <Reconciliations pages={pages} total={facets?.total} isOpen={view === WAITING} empty={empty} />
    </ListPage>
  );
}

function countOf({ states }: View, facets: ReconciliationFacets): number {
  const counted = facets.state.filter(({ value }) => states.some((state) => state === value));
  return counted.reduce((sum, { count }) => sum + count, 0);
}

function NothingHere({ view, overview: { verdicts } }: { view: View; overview: Overview }): ReactNode {
  const total = Object.values(verdicts).reduce((sum, count) => sum + count, 0);
  if (total === 0 && view === WAITING) return <NoSources />;
  return (
    <Empty icon={InboxIcon} title={view.empty}>
      <Link href="/objects" prefetch={false}>
        {verdicts["in-sync"]} of {plural(total, "object")} in sync
      </Link>
    </Empty>
  );
}
