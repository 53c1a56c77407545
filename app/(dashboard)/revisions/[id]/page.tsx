import type { Metadata } from "next";
import { cache, type ReactNode } from "react";
import { requireIdentity } from "@/app/session";
import { RevisionReview } from "@/components/revision/revision";
import { hrefOf } from "@/components/ui/href";
import { facade } from "@/lib/api/facade";
import { printJson } from "@/lib/manifest/json-text";
import type { Revision } from "@/lib/model/records";
import { orNotFound, type PageRequest } from "../../page-request";

const read = cache(async (id: string, returnTo: string) =>
  facade().getRevision({ caller: await requireIdentity(returnTo), params: { id } }),
);

async function load({ params, searchParams }: PageRequest): Promise<Revision> {
  const { id } = await params;
  return read(id, hrefOf(`/revisions/${id}`, await searchParams)).catch(orNotFound);
}

export async function generateMetadata(request: PageRequest): Promise<Metadata> {
  return { title: `Revision of ${(await load(request)).source}` };
}

export default async function RevisionPage(request: PageRequest): Promise<ReactNode> {
  const revision = await load(request);
  return <RevisionReview key={revision.id} initialJson={printJson(revision)} />;
}
