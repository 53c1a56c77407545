import type { Metadata } from "next";
import { notFound } from "next/navigation";
import type { ReactNode } from "react";
import { Audit } from "@/components/audit/audit";
import { auditFilterIn } from "@/components/audit/query";
import { facade } from "@/lib/api/facade";
import { mayEverywhere } from "@/lib/model/may";
import { enterList, FIRST_PAGE, type ListRequest } from "../page-request";

export const metadata: Metadata = { title: "Audit log" };

export default async function AuditPage(request: ListRequest): Promise<ReactNode> {
  const { caller, params } = await enterList("/audit", request);
  if (!mayEverywhere(caller, "admin")) notFound();
  const query = auditFilterIn(params);
  const page = await facade().listAudit({ caller, query: { ...FIRST_PAGE, ...query } });
  return <Audit initial={{ query, page }} />;
}
