"use client";

import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { HeartPulse } from "lucide-react";
import type { ReactNode } from "react";
import { filterIn, ifRenderedFor, isFiltered } from "@/components/list/filter";
import { choicesOf, Filters, NoMatch } from "@/components/list/filters";
import { ListPage, Tabs, Toolbar } from "@/components/list/list-page";
import { NoSources } from "@/components/list/no-sources";
import { byId, PagedList } from "@/components/list/paged-list";
import { Remark, Row } from "@/components/list/row";
import { Search } from "@/components/list/search";
import { usePages } from "@/components/list/use-pages";
import { useView } from "@/components/list/use-view";
import { api } from "@/components/live/api";
import { HealthBadge } from "@/components/steps/looks";
import { VERDICT_LOOKS } from "@/components/ui/badge";
import type { ListedObject, ObjectFacets, ObjectFilter, Page } from "@/lib/model/records";
import { VERDICTS } from "@/lib/plan/types";

interface Props {
  initial: { query: ObjectFilter; page: Page<ListedObject>; facets: ObjectFacets };
}

export function Objects({ initial }: Props): ReactNode {
  const { params, hrefWith } = useView();
  const query = filterIn(params);
  const rendered = ifRenderedFor(query, initial);
  const pages = usePages({
    key: ["objects", query],
    topics: ["objects", "health"],
    first: rendered?.page,
    fetchPage: (page, signal) => api("GET /objects", { query: { ...query, ...page }, signal }),
  });
  const { data: facets } = useQuery({
    queryKey: ["object-facets", query],
    queryFn: ({ signal }) => api("GET /objects/facets", { query, signal }),
    meta: { topics: ["objects"] },
    initialData: rendered?.facets,
    placeholderData: keepPreviousData,
  });

  const chosen = query.verdict?.[0];
  const counts = new Map(facets?.verdict.map(({ value, count }) => [value, count]));
  const total = [...counts.values()].reduce((sum, count) => sum + count, 0);
  const shown = VERDICTS.filter((verdict) => counts.has(verdict) || verdict === chosen);
  const tabs = [undefined, ...shown].map((verdict) => ({
    label: verdict ? VERDICT_LOOKS[verdict].label : "All",
    href: hrefWith({ verdict }),
    count: facets && (verdict ? (counts.get(verdict) ?? 0) : total),
    current: verdict === chosen,
  }));

  return (
    <ListPage title="Objects" tools={<Search label="Search objects" />}>
      <Toolbar>
        <Tabs label="Verdicts" tabs={tabs} />
        <Filters choices={choicesOf(facets, ["cluster", "source", "namespace", "kind"])} />
      </Toolbar>
      <PagedList
        label="Objects"
        pages={pages}
        idOf={byId}
        total={facets?.total}
        empty={isFiltered(query) ? <NoMatch unfiltered="/objects" /> : <NoSources />}
      >
        {(object) => <ObjectLine object={object} />}
      </PagedList>
    </ListPage>
  );
}

function ObjectLine({ object }: { object: ListedObject }): ReactNode {
  // The verdict already tells of an object that is not there.
  const health = object.health?.status === "not-found" ? null : object.health;
  return (
    <Row
      href={`/objects/${object.id}`}
      object={object}
      verdict={object.verdict}
      summary={object.summary}
      health={health && <HealthBadge health={health} />}
      aside={object.source}
    >
      {health && health.status !== "current" && (
        <Remark tone={health.status === "failed" ? "red" : "grey"} icon={HeartPulse}>
          {health.message}
        </Remark>
      )}
    </Row>
  );
}
