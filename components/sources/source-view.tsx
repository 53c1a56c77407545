"use client";

import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { ListPage } from "@/components/list/list-page";
import { VerdictCounts } from "@/components/list/verdict-counts";
import { api } from "@/components/live/api";
import { ButtonLink } from "@/components/ui/button";
import { hrefOf } from "@/components/ui/href";
import { Notice, Notices } from "@/components/ui/notice";
import { parseJson } from "@/lib/manifest/json-text";
import { isApiError } from "@/lib/model/error";
import type { Page, RevisionRow, Source, SourceRules } from "@/lib/model/records";
import { hasManifests, isDiscovered, isFetched } from "@/lib/model/source-types";
import { GateStatus } from "./gate-status";
import { PullRequests } from "./pull-requests";
import { Revisions } from "./revisions";
import { RolledBack } from "./rolled-back";
import { Rules } from "./rules";
import { settingsShown } from "./settings-shown";
import { SourceActions } from "./source-actions";
import styles from "./sources.module.css";

interface Props {
  name: string;
  /** As text, since a rule may hold a 64-bit integer or a key named `__proto__`. */
  initialJson: { source: string; rules: string };
  revisions: { first: Page<RevisionRow>; pageSize: number };
}

export function SourceView({ name, initialJson, revisions }: Props): ReactNode {
  const { data: source, error } = useQuery({
    queryKey: ["source", name],
    queryFn: ({ signal }) => api("GET /sources/{name}", { params: { name }, signal }),
    meta: { topics: ["sources", "objects"] },
    initialData: () => parseJson(initialJson.source) as unknown as Source,
  });

  return (
    <ListPage
      title={`Source ${name}`}
      tools={
        <>
          <SourceActions source={source} />
          <ButtonLink href={hrefOf("/history", { source: name })} prefetch={false}>
            Its history
          </ButtonLink>
          {source.revisionId !== null && (
            <ButtonLink variant="primary" href={`/revisions/${source.revisionId}`} prefetch={false}>
              Current revision
            </ButtonLink>
          )}
        </>
      }
    >
      <Notices>
        {isApiError(error) && error.problem.code === "not-found" && (
          <Notice tone="amber" role="alert" title="This source has been deleted." />
        )}
        {source.lastError !== null && (
          <Notice tone="red" title="Last error:">
            {source.lastError}
            {isFetched(source) && source.revisionId !== null && "\nThe last good revision stays in force."}
          </Notice>
        )}
        {isDiscovered(source) &&
          source.warnings.map((warning) => <Notice key={warning} tone="amber" title={warning} />)}
        {source.type === "gate" && source.lastError === null && !error && <GateStatus name={name} />}
        <RolledBack source={source} />
      </Notices>
      <VerdictCounts counts={source.counts} source={name} partial={source.partial} />
      <dl className={styles.settings}>
        {Object.entries(settingsShown(source)).map(([term, value]) => (
          <div key={term}>
            <dt>{term}</dt>
            <dd>{value}</dd>
          </div>
        ))}
      </dl>
      {source.type === "git" && source.pullRequests && !source.partial && <PullRequests source={source} />}
      <Rules source={source} initial={() => parseJson(initialJson.rules) as unknown as SourceRules} />
      {hasManifests(source) && <Revisions source={source} {...revisions} />}
    </ListPage>
  );
}
