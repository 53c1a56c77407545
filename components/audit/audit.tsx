"use client";

import { useQuery } from "@tanstack/react-query";
import { ScrollText } from "lucide-react";
import { useState, type ReactNode } from "react";
import { Entry } from "@/components/history/entry";
import { ENTRY_LOOKS } from "@/components/history/looks";
import { useSourceChoice } from "@/components/history/use-source-choice";
import { ifRenderedFor, isFiltered } from "@/components/list/filter";
import { Filters, NoMatch } from "@/components/list/filters";
import { ListPage, Toolbar } from "@/components/list/list-page";
import { byId, PagedList } from "@/components/list/paged-list";
import { Search } from "@/components/list/search";
import { usePages } from "@/components/list/use-pages";
import { addressWith, useView } from "@/components/list/use-view";
import { api } from "@/components/live/api";
import { Empty } from "@/components/ui/empty";
import { hrefOf } from "@/components/ui/href";
import { Input } from "@/components/ui/input";
import { Notice } from "@/components/ui/notice";
import { QueryLink } from "@/components/ui/query-link";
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
  const users = useQuery({ queryKey: ["audit-users"], queryFn: ({ signal }) => api("GET /audit/users", { signal }) });
  const people = users.data?.items.map(({ person, name }) => ({ value: person, label: name })) ?? [];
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

/** While it is typed in, it keeps its own value: the address follows later, and would wipe a date that is half there. */
function Day({ name, label }: { name: string; label: string }): ReactNode {
  const { params } = useView();
  const [draft, setDraft] = useState<string>();
  return (
    <label>
      {label}
      <Input
        type="date"
        max="8999-12-31"
        value={draft ?? params.get(name) ?? ""}
        onChange={({ target: { value } }) => {
          setDraft(value);
          // A year starts as 0002, and so on.
          if (!value.startsWith("0")) history.replaceState(null, "", addressWith({ [name]: value }));
        }}
        onBlur={() => setDraft(undefined)}
      />
    </label>
  );
}
