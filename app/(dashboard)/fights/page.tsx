import type { Metadata } from "next";
import type { ReactNode } from "react";
import { requireIdentity } from "@/app/session";
import { Fights } from "@/components/fights/fights";
import { facade } from "@/lib/api/facade";
import { FIRST_PAGE } from "../page-request";

export const metadata: Metadata = { title: "Fights" };

export default async function FightsPage(): Promise<ReactNode> {
  const caller = await requireIdentity("/fights");
  return <Fights first={await facade().listFights({ caller, query: FIRST_PAGE })} />;
}
