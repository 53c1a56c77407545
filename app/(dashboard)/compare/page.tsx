import type { Metadata } from "next";
import type { ReactNode } from "react";
import { requireIdentity } from "@/app/session";
import { Compare } from "@/components/compare/compare";
import { MAX_COMPARED_BYTES } from "@/lib/model/records";

export const metadata: Metadata = { title: "Compare" };

export default async function ComparePage(): Promise<ReactNode> {
  await requireIdentity("/compare");
  return <Compare maxBytes={MAX_COMPARED_BYTES} />;
}
