import type { Metadata } from "next";
import type { ReactNode } from "react";
import { Drifts } from "@/components/drift/drifts";
import { driftFilterIn } from "@/components/drift/query";
import { facade } from "@/lib/api/facade";
import { enterList, FIRST_PAGE, type ListRequest } from "../page-request";

export const metadata: Metadata = { title: "Drift" };

export default async function DriftPage(request: ListRequest): Promise<ReactNode> {
  const { caller, params } = await enterList("/drift", request);
  const query = driftFilterIn(params);
  return (
    <Drifts initial={{ query, page: await facade().listDrifts({ caller, query: { ...FIRST_PAGE, ...query } }) }} />
  );
}
