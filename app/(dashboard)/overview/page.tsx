import type { Metadata } from "next";
import type { ReactNode } from "react";
import { Overview } from "@/components/overview/overview";
import { summaryQueryIn } from "@/components/overview/query";
import { facade } from "@/lib/api/facade";
import { enterList, type ListRequest } from "../page-request";

export const metadata: Metadata = { title: "Overview" };

export default async function OverviewPage(request: ListRequest): Promise<ReactNode> {
  const { caller, params } = await enterList("/overview", request);
  const query = summaryQueryIn(params);
  return <Overview initial={{ query, summary: await facade().getSummary({ caller, query }) }} />;
}
