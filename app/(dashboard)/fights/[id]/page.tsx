import type { Metadata } from "next";
import { cache, type ReactNode } from "react";
import { requireIdentity } from "@/app/session";
import { FoughtObject } from "@/components/fights/fought-object";
import { facade } from "@/lib/api/facade";
import { describeRef } from "@/lib/manifest/identity";
import { orNotFound, type PageRequest } from "../../page-request";

const read = cache(async (id: string) =>
  facade()
    .getFight({ caller: await requireIdentity(`/fights/${id}`), params: { id } })
    .catch(orNotFound),
);

export async function generateMetadata({ params }: PageRequest): Promise<Metadata> {
  return { title: describeRef(await read((await params).id)) };
}

export default async function FightPage({ params }: PageRequest): Promise<ReactNode> {
  return <FoughtObject fight={await read((await params).id)} />;
}
