import type { Metadata } from "next";
import type { ReactNode } from "react";
import { Sources } from "@/components/sources/sources";
import { facade } from "@/lib/api/facade";
import { printJson } from "@/lib/manifest/json-text";
import { enterList, FIRST_PAGE, type ListRequest } from "../page-request";

export const metadata: Metadata = { title: "Sources" };

export default async function SourcesPage(request: ListRequest): Promise<ReactNode> {
  const { caller } = await enterList("/sources", request);
  return <Sources initialJson={printJson(await facade().listSources({ caller, query: FIRST_PAGE }))} />;
}
