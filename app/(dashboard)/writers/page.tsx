import type { Metadata } from "next";
import type { ReactNode } from "react";
import { requireIdentity } from "@/app/session";
import { Writers } from "@/components/writers/writers";
import { facade } from "@/lib/api/facade";

export const metadata: Metadata = { title: "Writers" };

export default async function WritersPage(): Promise<ReactNode> {
  const caller = await requireIdentity("/writers");
  return <Writers initial={await facade().listWriters({ caller, query: {} })} />;
}
