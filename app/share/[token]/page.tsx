import type { Metadata } from "next";
import { connection } from "next/server";
import { cache, type ReactNode } from "react";
import { orNotFound } from "@/app/(dashboard)/page-request";
import { chatPreviewOf } from "@/components/share/chat-preview";
import { SharedPage } from "@/components/share/shared-page";
import { firstOf, type SearchParams } from "@/components/ui/href";
import { facade } from "@/lib/api/facade";
import { printJson } from "@/lib/manifest/json-text";
import type { Shared } from "@/lib/model/records";

interface ShareRequest {
  params: Promise<{ token: string }>;
  searchParams: Promise<SearchParams>;
}

const read = cache(async (token: string, memberId: string | null): Promise<Shared> => {
  await connection();
  const shared = await facade().getShared({ params: { token } });
  if (memberId === null) return shared;
  const reconciliation = await facade().getSharedMember({ params: { token, id: memberId } });
  return { type: "reconciliation", expiresAt: shared.expiresAt, reconciliation };
});

async function load(request: ShareRequest): Promise<{ token: string; memberId: string | null; shared: Shared }> {
  const { token } = await request.params;
  const memberId = firstOf((await request.searchParams).reconciliation);
  return { token, memberId, shared: await read(token, memberId).catch(orNotFound) };
}

export async function generateMetadata(request: ShareRequest): Promise<Metadata> {
  const preview = chatPreviewOf((await load(request)).shared);
  return { ...preview, openGraph: { ...preview, siteName: "Driftgate" } };
}

export default async function SharePage(request: ShareRequest): Promise<ReactNode> {
  const { token, memberId, shared } = await load(request);
  return <SharedPage key={memberId} token={token} memberId={memberId} initialJson={printJson(shared)} />;
}
