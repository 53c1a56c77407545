import type { Metadata } from "next";
import type { ReactNode } from "react";
import { Compare } from "@/components/compare/compare";
import { facade } from "@/lib/api/facade";
import { MAX_COMPARED_BYTES } from "@/lib/model/records";
import { enterList, orNotFound, type ListRequest } from "../page-request";

export const metadata: Metadata = { title: "Compare" };

/** The address may name a fight to start from. It never holds the texts. */
export default async function ComparePage(request: ListRequest): Promise<ReactNode> {
  const { caller, params } = await enterList("/compare", request);
  const id = params.get("fight");
  const fight = id ? await facade().getFight({ caller, params: { id } }).catch(orNotFound) : undefined;
  return <Compare key={id} maxBytes={MAX_COMPARED_BYTES} fight={fight} />;
}
