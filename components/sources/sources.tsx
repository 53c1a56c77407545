"use client";

import { CircleX, Link2, PenLine, ShieldCheck, Undo2 } from "lucide-react";
import Link from "next/link";
import { useState, type ReactNode } from "react";
import { ListPage } from "@/components/list/list-page";
import { NoSources } from "@/components/list/no-sources";
import { PagedList } from "@/components/list/paged-list";
import { Remark } from "@/components/list/row";
import { usePages } from "@/components/list/use-pages";
import { VerdictCounts } from "@/components/list/verdict-counts";
import { api } from "@/components/live/api";
import { ButtonLink } from "@/components/ui/button";
import { parseJson } from "@/lib/manifest/json-text";
import type { Page, Source } from "@/lib/model/records";
import { hasManifests } from "@/lib/model/source-types";
import { plural } from "@/lib/text/wording";
import { describeBehind } from "./rolled-back";
import { AddSource } from "./source-actions";
import styles from "./sources.module.css";

const byName = ({ name }: Source): string => name;

/** `initialJson` is the first page, as text like `SourceView`'s. */
export function Sources({ initialJson }: { initialJson: string }): ReactNode {
  const [first] = useState(() => parseJson(initialJson) as unknown as Page<Source>);
  const pages = usePages({
    key: ["sources"],
    topics: ["sources", "objects"],
    first,
    fetchPage: (query, signal) => api("GET /sources", { query, signal }),
  });
  const links = (
    <>
      <ButtonLink href="/policies" prefetch={false}>
        <ShieldCheck /> Policies
      </ButtonLink>
      <ButtonLink href="/writers" prefetch={false}>
        <PenLine /> Writers
      </ButtonLink>
      <ButtonLink href="/shares" prefetch={false}>
        <Link2 /> Share links
      </ButtonLink>
    </>
  );
  return (
    <ListPage
      title="Sources"
      tools={
        <>
          {links}
          <AddSource />
        </>
      }
    >
      <PagedList label="Sources" pages={pages} idOf={byName} empty={<NoSources />}>
        {(source) => <SourceRow {...source} />}
      </PagedList>
    </ListPage>
  );
}

function SourceRow(source: Source): ReactNode {
  const { name, type, cluster, mode, rules, keptRules, counts, revisionId, lastError } = source;
  const ruleCount = rules.length + keptRules.length;
  return (
    <div className={styles.source}>
      <Link href={`/sources/${name}`} prefetch={false}>
        {name}
      </Link>
      <VerdictCounts counts={counts} source={name} partial={source.partial} />
      <span className={styles.muted}>
        {mode === "observe" && "only observes · "}
        {ruleCount > 0 && `${plural(ruleCount, "rule")} · `}cluster {cluster} ·{" "}
        {revisionId === null ? (
          hasManifests({ type }) ? (
            "no revision yet"
          ) : (
            type
          )
        ) : (
          <Link href={`/revisions/${revisionId}`} prefetch={false}>
            Current revision
          </Link>
        )}
      </span>
      {source.rolledBackTo !== undefined && (
        <Remark tone="amber" icon={Undo2}>
          Rolled back, so it is {describeBehind(source)}
        </Remark>
      )}
      {lastError !== null && (
        <Remark tone="red" icon={CircleX}>
          {lastError}
        </Remark>
      )}
    </div>
  );
}
