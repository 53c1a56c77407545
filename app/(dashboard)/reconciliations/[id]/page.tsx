import type { Metadata } from "next";
import { cache, type ReactNode } from "react";
import { requireIdentity } from "@/app/session";
import { Review } from "@/components/review/review";
import { VERDICT_LOOKS } from "@/components/ui/badge";
import { hrefOf } from "@/components/ui/href";
import { facade } from "@/lib/api/facade";
import { describeRef } from "@/lib/manifest/identity";
import { printJson } from "@/lib/manifest/json-text";
import type { Reconciliation } from "@/lib/model/records";
import { orNotFound, type PageRequest } from "../../page-request";

const read = cache(async (id: string, returnTo: string) =>
  facade().getReconciliation({ caller: await requireIdentity(returnTo), params: { id } }),
);

async function load({ params, searchParams }: PageRequest): Promise<Reconciliation> {
  const { id } = await params;
  return read(id, hrefOf(`/reconciliations/${id}`, await searchParams)).catch(orNotFound);
}

export async function generateMetadata(request: PageRequest): Promise<Metadata> {
  const { verdict, object } = await load(request);
  return { title: `${VERDICT_LOOKS[verdict].label} ${describeRef(object)}` };
}

export default async function ReconciliationPage(request: PageRequest): Promise<ReactNode> {
  const reconciliation = await load(request);
  return <Review key={reconciliation.id} initialJson={printJson(reconciliation)} />;
}
