import type { Metadata } from "next";
import type { ReactNode } from "react";
import { findWaiting } from "@/components/inbox/find-waiting";
import { Inbox } from "@/components/inbox/inbox";
import { queryIn, viewIn } from "@/components/inbox/views";
import { facade } from "@/lib/api/facade";
import { enterList, FIRST_PAGE, type ListRequest } from "./page-request";

export const metadata: Metadata = { title: "Inbox" };

export default async function InboxPage(request: ListRequest): Promise<ReactNode> {
  const { caller, params } = await enterList("/", request);
  const query = queryIn(params);
  const [page, facets, waiting, overview] = await Promise.all([
    facade().listReconciliations({ caller, query: { ...FIRST_PAGE, ...query, order: viewIn(params).order } }),
    facade().countReconciliations({ caller, query }),
    findWaiting({
      count: (filter) => facade().countReconciliations({ caller, query: filter }),
      list: (latest) => facade().listRevisions({ caller, query: latest }),
    }),
    facade().getOverview({ caller }),
  ]);
  return <Inbox initial={{ query, page, facets, waiting, overview }} />;
}
