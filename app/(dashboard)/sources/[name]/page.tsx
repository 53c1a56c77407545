import type { Metadata } from "next";
import type { ReactNode } from "react";
import { requireIdentity } from "@/app/session";
import { SourceView } from "@/components/sources/source-view";
import { facade } from "@/lib/api/facade";
import { printJson } from "@/lib/manifest/json-text";
import { orNotFound } from "../../page-request";

const REVISIONS_A_PAGE = 20;

interface Request {
  params: Promise<{ name: string }>;
}

export async function generateMetadata({ params }: Request): Promise<Metadata> {
  return { title: `Source ${(await params).name}` };
}

export default async function SourcePage({ params }: Request): Promise<ReactNode> {
  const { name } = await params;
  const caller = await requireIdentity(`/sources/${name}`);
  const [source, rules, first] = await Promise.all([
    facade().getSource({ caller, params: { name } }),
    facade().getRules({ caller, params: { name } }),
    facade().listRevisions({ caller, query: { source: name, limit: REVISIONS_A_PAGE } }),
  ]).catch(orNotFound);
  return (
    <SourceView
      key={name}
      name={name}
      initialJson={{ source: printJson(source), rules: printJson(rules) }}
      revisions={{ first, pageSize: REVISIONS_A_PAGE }}
    />
  );
}
