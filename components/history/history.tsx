"use client";

import { History as HistoryIcon } from "lucide-react";
import type { ReactNode } from "react";
import { useIdentity } from "@/components/access/identity";
import { WithinRoles } from "@/components/access/within-roles";
import { ifRenderedFor, isFiltered } from "@/components/list/filter";
import { Filters, NoMatch } from "@/components/list/filters";
import { ListPage, Tabs, Toolbar } from "@/components/list/list-page";
import { byId, PagedList } from "@/components/list/paged-list";
import { Search } from "@/components/list/search";
import { usePages } from "@/components/list/use-pages";
import { useView } from "@/components/list/use-view";
import { api } from "@/components/live/api";
import { ButtonLink } from "@/components/ui/button";
import { Empty } from "@/components/ui/empty";
import { hrefOf } from "@/components/ui/href";
import { Notice } from "@/components/ui/notice";
import { QueryLink } from "@/components/ui/query-link";
import { mayEverywhere } from "@/lib/model/may";
import type { HistoryEntry, Page } from "@/lib/model/records";
import { Entry } from "./entry";
import { historyFilterIn, SUBJECTS, type HistoryFilter } from "./query";
import { useSourceChoice } from "./use-source-choice";

export function History({ initial }: { initial: { query: HistoryFilter; page: Page<HistoryEntry> } }): ReactNode {
  const { params, hrefWith } = useView();
  const filter = historyFilterIn(params);
  const pages = usePages({
    key: ["history", filter],
    topics: ["history"],
    first: ifRenderedFor(filter, initial)?.page,
    fetchPage: (page, signal) => api("GET /history", { query: { ...filter, ...page }, signal }),
  });
  const sources = useSourceChoice();
  const isAuditor = mayEverywhere(useIdentity(), "admin");

  const tabs = [undefined, ...SUBJECTS].map((subject) => ({
    label: subject?.label ?? "All",
    href: hrefWith({ view: subject?.name }),
    current: subject?.types === filter.type,
  }));
  const nothingYet = (
    <Empty icon={HistoryIcon} title="Nothing has happened yet">
      <p>Every decision and write will be listed here, with who made it and the diff as it was.</p>
      <WithinRoles />
    </Empty>
  );

  return (
    <ListPage
      title="History"
      tools={
        <>
          {isAuditor && (
            <ButtonLink href={hrefOf("/audit", { source: filter.source, object: filter.object })} prefetch={false}>
              Audit log
            </ButtonLink>
          )}
          <Search label="Search the history" />
        </>
      }
    >
      <Toolbar>
        <Tabs label="Views" tabs={tabs} />
        <Filters choices={[sources]} />
      </Toolbar>
      {filter.object !== undefined && (
        <Notice
          tone="blue"
          icon={HistoryIcon}
          action={<QueryLink href={hrefWith({ object: null })}>Show all objects</QueryLink>}
        >
          This is the history of one object.
        </Notice>
      )}
      <PagedList
        label="History"
        pages={pages}
        idOf={byId}
        empty={isFiltered(filter) ? <NoMatch unfiltered="/history" /> : nothingYet}
      >
        {(entry) => <Entry entry={entry} />}
      </PagedList>
    </ListPage>
  );
}
