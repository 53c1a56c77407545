"use client";

import { CircleX, Link2, PenLine, ShieldCheck, Undo2 } from "lucide-react";
import Link from "next/link";
import { useMemo, type ReactNode } from "react";
import { ifRenderedFor, isFiltered } from "@/components/list/filter";
import { Filters, NoMatch } from "@/components/list/filters";
import { ListPage, Tabs, Toolbar } from "@/components/list/list-page";
import { NoSources } from "@/components/list/no-sources";
import { PagedList } from "@/components/list/paged-list";
import { Remark } from "@/components/list/row";
import { Search } from "@/components/list/search";
import { usePages } from "@/components/list/use-pages";
import { useView } from "@/components/list/use-view";
import { VerdictCounts } from "@/components/list/verdict-counts";
import { api } from "@/components/live/api";
import { ButtonLink } from "@/components/ui/button";
import { parseJson } from "@/lib/manifest/json-text";
import { DEPLOYED_BY, describeUnit } from "@/lib/model/discovered";
import type { Page, Source, SourceFilter } from "@/lib/model/records";
import { hasManifests, isDiscovered } from "@/lib/model/source-types";
import { plural } from "@/lib/text/wording";
import { sourceFilterIn } from "./query";
import { describeBehind } from "./rolled-back";
import { AddSource } from "./source-actions";
import styles from "./sources.module.css";

const byName = ({ name }: Source): string => name;

const VIEWS = [
  [undefined, "All"],
  ["out-of-sync", "Out of sync"],
  ["failing", "With an error"],
] as const;
const DEPLOYERS = Object.entries(DEPLOYED_BY).map(([value, label]) => ({ value, label }));

/** `json` is the first page, as text like `SourceView`'s. */
export function Sources({ initial }: { initial: { query: SourceFilter; json: string } }): ReactNode {
  const { params, hrefWith } = useView();
  const query = sourceFilterIn(params);
  const first = useMemo(() => parseJson(initial.json) as unknown as Page<Source>, [initial]);
  const pages = usePages({
    key: ["sources", query],
    topics: ["sources", "objects"],
    first: ifRenderedFor(query, initial) && first,
    fetchPage: (page, signal) => api("GET /sources", { query: { ...query, ...page }, signal }),
  });
  const tabs = VIEWS.map(([view, label]) => ({ label, href: hrefWith({ view }), current: view === query.state }));
  const empty = isFiltered(query) ? <NoMatch unfiltered="/sources" /> : <NoSources />;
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
      <Toolbar>
        <Tabs label="Views" tabs={tabs} />
        <div className={styles.find}>
          <Filters choices={[{ name: "deployer", label: "Deployer", options: DEPLOYERS }]} />
          <Search label="Search sources" />
        </div>
      </Toolbar>
      <PagedList label="Sources" pages={pages} idOf={byName} empty={empty}>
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
        {isDiscovered(source) && `${describeUnit(source)} · `}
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
