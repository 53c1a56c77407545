import type { Metadata } from "next";
import type { ReactNode } from "react";
import { requireIdentity } from "@/app/session";
import { Inbox } from "@/components/inbox/inbox";
import { viewNamed } from "@/components/inbox/views";
import { firstOf, hrefOf } from "@/components/ui/href";
import { facade } from "@/lib/api/facade";
import { FIRST_PAGE, type PageRequest } from "./page-request";

export const metadata: Metadata = { title: "Inbox" };

export default async function InboxPage({ searchParams }: Pick<PageRequest, "searchParams">): Promise<ReactNode> {
  const search = await searchParams;
  const caller = await requireIdentity(hrefOf("/", search));
  const view = viewNamed(firstOf(search.view));
  const [page, overview] = await Promise.all([
    facade().listReconciliations(caller, { ...FIRST_PAGE, state: view.states, order: view.order }),
    facade().overview(caller),
  ]);
  return <Inbox initial={{ view: view.name, page, overview }} />;
}
