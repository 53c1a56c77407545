import type { Metadata } from "next";
import type { ReactNode } from "react";
import { History } from "@/components/history/history";
import { historyFilterIn } from "@/components/history/query";
import { facade } from "@/lib/api/facade";
import { enterList, FIRST_PAGE, type ListRequest } from "../page-request";

export const metadata: Metadata = { title: "History" };

export default async function HistoryPage(request: ListRequest): Promise<ReactNode> {
  const { caller, params } = await enterList("/history", request);
  const query = historyFilterIn(params);
  const page = await facade().listHistory({ caller, query: { ...FIRST_PAGE, ...query } });
  return <History initial={{ query, page }} />;
}
