import type { Metadata } from "next";
import type { ReactNode } from "react";
import { requireIdentity } from "@/app/session";
import { Preview } from "@/components/preview/preview";
import { hrefOf } from "@/components/ui/href";
import { facade } from "@/lib/api/facade";
import { printJson } from "@/lib/manifest/json-text";
import { orNotFound, type PageRequest } from "../../page-request";

export const metadata: Metadata = { title: "Preview" };

export default async function PreviewPage({ params, searchParams }: PageRequest): Promise<ReactNode> {
  const [{ id }, query] = await Promise.all([params, searchParams]);
  const caller = await requireIdentity(hrefOf(`/previews/${id}`, query));
  const preview = await facade().getPreview({ caller, params: { id } }).catch(orNotFound);
  // Plans are large, so only the one that is open goes to the browser.
  const objects = preview.objects.map((object) => ({
    ...object,
    plan: object.id === query.object ? object.plan : undefined,
  }));
  return <Preview json={printJson({ ...preview, objects })} />;
}
