import type { Metadata } from "next";
import type { ReactNode } from "react";
import { sourceFilterIn } from "@/components/sources/query";
import { Sources } from "@/components/sources/sources";
import { facade } from "@/lib/api/facade";
import { printJson } from "@/lib/manifest/json-text";
import { enterList, FIRST_PAGE, type ListRequest } from "../page-request";

export const metadata: Metadata = { title: "Sources" };

export default async function SourcesPage(request: ListRequest): Promise<ReactNode> {
  const { caller, params } = await enterList("/sources", request);
  const query = sourceFilterIn(params);
  const page = await facade().listSources({ caller, query: { ...FIRST_PAGE, ...query } });
  return <Sources initial={{ query, json: printJson(page) }} />;
}
