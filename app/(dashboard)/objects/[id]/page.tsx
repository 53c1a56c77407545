import type { Metadata } from "next";
import { cache, type ReactNode } from "react";
import { requireIdentity } from "@/app/session";
import { ObjectView } from "@/components/review/object-view";
import { hrefOf } from "@/components/ui/href";
import { facade } from "@/lib/api/facade";
import { describeRef } from "@/lib/manifest/identity";
import { printJson } from "@/lib/manifest/json-text";
import type { TrackedObject } from "@/lib/model/records";
import { orNotFound, type PageRequest } from "../../page-request";

const read = cache(async (id: string, returnTo: string) =>
  facade().getObject({ caller: await requireIdentity(returnTo), params: { id } }),
);

async function load({ params, searchParams }: PageRequest): Promise<TrackedObject> {
  const { id } = await params;
  return read(id, hrefOf(`/objects/${id}`, await searchParams)).catch(orNotFound);
}

export async function generateMetadata(request: PageRequest): Promise<Metadata> {
  return { title: describeRef(await load(request)) };
}

export default async function ObjectPage(request: PageRequest): Promise<ReactNode> {
  const object = await load(request);
  return <ObjectView key={object.id} id={object.id} initialJson={printJson(object)} />;
}
