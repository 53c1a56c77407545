"use client";

import { useInfiniteQuery } from "@tanstack/react-query";
import { SearchX } from "lucide-react";
import { useSearchParams } from "next/navigation";
import type { ReactNode } from "react";
import { ListPage, Tabs } from "@/components/list/list-page";
import { NoSources } from "@/components/list/no-sources";
import { PagedList, paging } from "@/components/list/paged-list";
import { Row } from "@/components/list/row";
import { api } from "@/components/live/api";
import { useOverview } from "@/components/live/use-overview";
import { VERDICT_LOOKS } from "@/components/ui/badge";
import { Empty } from "@/components/ui/empty";
import { hrefOf } from "@/components/ui/href";
import { QueryLink } from "@/components/ui/query-link";
import type { ObjectRow, Overview, Page } from "@/lib/api/contract";
import { VERDICTS } from "@/lib/plan/plan";
import { queryOf, readFilter, type Filter } from "./filter";
import { Search } from "./search";

interface Props {
  initial: { filter: Filter; page: Page<ObjectRow>; overview: Overview };
}

export function Objects({ initial }: Props): ReactNode {
  const params = useSearchParams();
  const filter = readFilter(params.get("verdict"), params.get("q"));
  const { verdicts } = useOverview() ?? initial.overview;
  const isInitial = filter.verdict === initial.filter.verdict && filter.q === initial.filter.q;
  const query = useInfiniteQuery({
    queryKey: ["objects", filter],
    queryFn: ({ pageParam: cursor, signal }) => api("GET /objects", { query: { ...queryOf(filter), cursor }, signal }),
    meta: { topics: ["objects"] },
    ...paging(isInitial ? initial.page : undefined),
  });

  const total = Object.values(verdicts).reduce((sum, count) => sum + count, 0);
  const shown = VERDICTS.filter((verdict) => verdicts[verdict] > 0 || verdict === filter.verdict);
  const tabs = [undefined, ...shown].map((verdict) => ({
    label: verdict ? VERDICT_LOOKS[verdict].label : "All",
    href: hrefOf("/objects", { ...filter, verdict }),
    count: verdict ? verdicts[verdict] : total,
    current: verdict === filter.verdict,
  }));
  const noMatch = (
    <Empty icon={SearchX} title="No object matches">
      <QueryLink href="/objects">Clear the filters</QueryLink>
    </Empty>
  );

  return (
    <ListPage title="Objects" tools={<Search filter={filter} />}>
      <Tabs label="Verdicts" tabs={tabs} />
      <PagedList label="Objects" query={query} empty={total === 0 ? <NoSources /> : noMatch}>
        {(object) => (
          <Row
            key={object.id}
            href={`/objects/${object.id}`}
            object={object}
            verdict={object.verdict}
            summary={object.summary}
            aside={object.source}
          />
        )}
      </PagedList>
    </ListPage>
  );
}
