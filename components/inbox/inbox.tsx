"use client";

import { useInfiniteQuery } from "@tanstack/react-query";
import { Inbox as InboxIcon } from "lucide-react";
import Link from "next/link";
import { useSearchParams } from "next/navigation";
import { useState, type ReactNode } from "react";
import { ListPage, Tabs } from "@/components/list/list-page";
import { NoSources } from "@/components/list/no-sources";
import { itemsOf, PagedList, paging } from "@/components/list/paged-list";
import { api } from "@/components/live/api";
import { useOverview } from "@/components/live/use-overview";
import { Empty } from "@/components/ui/empty";
import { hrefOf } from "@/components/ui/href";
import { plural } from "@/components/ui/plural";
import type { Overview, Page, ReconciliationRow, ReconciliationState } from "@/lib/api/contract";
import { BatchBar, type Selection } from "./batch-bar";
import { InboxRow } from "./inbox-row";
import { Unplanned } from "./unplanned";
import { viewNamed, VIEWS, WAITING, type View } from "./views";

interface Props {
  initial: { view: string; page: Page<ReconciliationRow>; overview: Overview };
}

export function Inbox({ initial }: Props): ReactNode {
  const view = viewNamed(useSearchParams().get("view"));
  const overview = useOverview() ?? initial.overview;
  const [selection, setSelection] = useState<Selection>(new Map());
  const query = useInfiniteQuery({
    queryKey: ["reconciliations", view.name],
    queryFn: ({ pageParam: cursor, signal }) =>
      api("GET /reconciliations", { query: { state: view.states, order: view.order, cursor }, signal }),
    meta: { topics: ["reconciliations", "objects"] },
    ...paging(view.name === initial.view ? initial.page : undefined),
  });

  function toggle(row: ReconciliationRow): void {
    const next = new Map(selection);
    if (!next.delete(row.id)) next.set(row.id, row);
    setSelection(next);
  }

  const tabs = VIEWS.map((one) => ({
    label: one.label,
    href: hrefOf("/", { view: one === WAITING ? null : one.name }),
    count: countOf(one, overview),
    current: one === view,
  }));
  const selectable = view === WAITING;

  return (
    <ListPage title="Inbox">
      <Unplanned verdicts={overview.verdicts} />
      <Tabs label="Views" tabs={tabs} />
      <PagedList
        label="Reconciliations"
        query={query}
        toolbar={selectable && <BatchBar rows={itemsOf(query)} selection={selection} onSelect={setSelection} />}
        empty={<NothingHere view={view} overview={overview} />}
      >
        {(row) => (
          <InboxRow
            key={row.id}
            row={row}
            selected={selection.has(row.id)}
            onToggle={selectable ? toggle : undefined}
          />
        )}
      </PagedList>
    </ListPage>
  );
}

/** Closed states are not counted. */
function countOf({ states }: View, overview: Overview): number | undefined {
  const open: Partial<Record<ReconciliationState, number>> = overview.states;
  const counts = states.flatMap((state) => open[state] ?? []);
  return counts.length > 0 ? counts.reduce((sum, count) => sum + count) : undefined;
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
