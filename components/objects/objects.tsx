"use client";

import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { HeartPulse } from "lucide-react";
import type { ReactNode } from "react";
import { Chips, chipsOf } from "@/components/list/chips";
import { ifRenderedFor, isFiltered, objectFilterIn, VERDICT_GROUPS } from "@/components/list/filter";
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
import type { ListedObject, ObjectFacets, ObjectListFilter, Page } from "@/lib/model/records";
import { VERDICTS } from "@/lib/plan/types";

interface Props {
  initial: { query: ObjectListFilter; page: Page<ListedObject>; facets: ObjectFacets };
}

export function Objects({ initial }: Props): ReactNode {
  const { params, hrefWith } = useView();
  const query = objectFilterIn(params);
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

  const chosen = query.verdict && params.get("verdict");
  const counts = new Map(facets?.verdict.map(({ value, count }) => [value, count]));
  const shown = [
    { name: undefined, label: "All", verdicts: VERDICTS },
    ...VERDICT_GROUPS.filter(({ name }) => name === chosen),
    ...VERDICTS.filter((name) => counts.has(name) || name === chosen).map((name) => ({
      name,
      label: VERDICT_LOOKS[name].label,
      verdicts: [name],
    })),
  ];
  const tabs = shown.map(({ name, label, verdicts }) => ({
    label,
    href: hrefWith({ verdict: name }),
    count: facets && [...verdicts].reduce((sum, verdict) => sum + (counts.get(verdict) ?? 0), 0),
    current: name === chosen,
  }));

  return (
    <ListPage title="Objects" tools={<Search label="Search objects" />}>
      <Toolbar>
        <Tabs label="Verdicts" tabs={tabs} />
        <Filters choices={choicesOf(facets, ["cluster", "source", "namespace", "kind"])} />
      </Toolbar>
      <Chips chips={chipsOf(query)} />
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
