"use client";

import { ScrollText } from "lucide-react";
import type { ReactNode } from "react";
import { Entry } from "@/components/history/entry";
import { ENTRY_LOOKS } from "@/components/history/looks";
import { useSourceChoice } from "@/components/history/use-source-choice";
import { ifRenderedFor, isFiltered } from "@/components/list/filter";
import { Filters, NoMatch } from "@/components/list/filters";
import { ListPage, Toolbar } from "@/components/list/list-page";
import { byId, PagedList } from "@/components/list/paged-list";
import { Search } from "@/components/list/search";
import { usePages } from "@/components/list/use-pages";
import { useView } from "@/components/list/use-view";
import { api } from "@/components/live/api";
import { Empty } from "@/components/ui/empty";
import { hrefOf } from "@/components/ui/href";
import { Input } from "@/components/ui/input";
import { Notice } from "@/components/ui/notice";
import { QueryLink, visit } from "@/components/ui/query-link";
import type { AuditEntry, AuditFilter, Page } from "@/lib/model/records";
import styles from "./audit.module.css";
import { AUDIT_TYPES, auditFilterIn } from "./query";

const TYPES = AUDIT_TYPES.map((value) => ({ value, label: ENTRY_LOOKS[value].label })).sort((a, b) =>
  a.label.localeCompare(b.label, "en"),
);

export function Audit({ initial }: { initial: { query: AuditFilter; page: Page<AuditEntry> } }): ReactNode {
  const { params, hrefWith } = useView();
  const filter = auditFilterIn(params);
  const pages = usePages({
    key: ["audit", filter],
    topics: ["history"],
    first: ifRenderedFor(filter, initial)?.page,
    fetchPage: (page, signal) => api("GET /audit", { query: { ...filter, ...page }, signal }),
  });
  const seen = new Map(pages.items?.flatMap(({ person, by }) => (person && by ? [[person, by] as const] : [])));
  const people = [...seen].map(([value, label]) => ({ value, label }));
  const sources = useSourceChoice();

  return (
    <ListPage title="Audit log" tools={<Search label="Search the audit log" />}>
      <Toolbar>
        <Filters
          choices={[
            { name: "type", label: "Type", options: TYPES },
            { name: "who", label: "User", options: people },
            sources,
          ]}
        />
        <div className={styles.days}>
          <Day name="from" label="From" />
          <Day name="to" label="To" />
          <a href={hrefOf("/api/v1/audit/export", { ...filter, type: filter.type?.[0] })} download>
            Export as JSON Lines
          </a>
        </div>
      </Toolbar>
      {filter.object !== undefined && (
        <Notice
          tone="blue"
          icon={ScrollText}
          action={<QueryLink href={hrefWith({ object: null })}>Show all</QueryLink>}
        >
          These are the entries of one object.
        </Notice>
      )}
      <PagedList
        label="Audit log"
        pages={pages}
        idOf={byId}
        empty={
          isFiltered(filter) ? (
            <NoMatch unfiltered="/audit" />
          ) : (
            <Empty icon={ScrollText} title="Nothing has happened yet">
              Every sign-in, decision, write and change of settings will be listed here.
            </Empty>
          )
        }
      >
        {(entry) => <Entry entry={entry} />}
      </PagedList>
    </ListPage>
  );
}

function Day({ name, label }: { name: string; label: string }): ReactNode {
  const { params, hrefWith } = useView();
  return (
    <label>
      {label}
      <Input
        type="date"
        value={params.get(name) ?? ""}
        onChange={({ target }) => visit(hrefWith({ [name]: target.value }))}
      />
    </label>
  );
}
