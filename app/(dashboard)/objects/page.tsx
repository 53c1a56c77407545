import type { Metadata } from "next";
import type { ReactNode } from "react";
import { objectFilterIn } from "@/components/list/filter";
import { Objects } from "@/components/objects/objects";
import { facade } from "@/lib/api/facade";
import { enterList, FIRST_PAGE, type ListRequest } from "../page-request";

export const metadata: Metadata = { title: "Objects" };

export default async function ObjectsPage(request: ListRequest): Promise<ReactNode> {
  const { caller, params } = await enterList("/objects", request);
  const query = objectFilterIn(params);
  const [page, facets] = await Promise.all([
    facade().listObjects({ caller, query: { ...FIRST_PAGE, ...query } }),
    facade().countObjects({ caller, query }),
  ]);
  return <Objects initial={{ query, page, facets }} />;
}
