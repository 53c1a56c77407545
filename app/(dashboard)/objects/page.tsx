import type { Metadata } from "next";
import type { ReactNode } from "react";
import { requireIdentity } from "@/app/session";
import { queryOf, readFilter } from "@/components/objects/filter";
import { Objects } from "@/components/objects/objects";
import { firstOf, hrefOf } from "@/components/ui/href";
import { facade } from "@/lib/api/facade";
import { FIRST_PAGE, type PageRequest } from "../page-request";

export const metadata: Metadata = { title: "Objects" };

export default async function ObjectsPage({ searchParams }: Pick<PageRequest, "searchParams">): Promise<ReactNode> {
  const search = await searchParams;
  const caller = await requireIdentity(hrefOf("/objects", search));
  const filter = readFilter(firstOf(search.verdict), firstOf(search.q));
  const [page, overview] = await Promise.all([
    facade().listObjects(caller, { ...FIRST_PAGE, ...queryOf(filter) }),
    facade().overview(caller),
  ]);
  return <Objects initial={{ filter, page, overview }} />;
}
