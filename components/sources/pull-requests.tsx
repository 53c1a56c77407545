import { useMutation, useQuery } from "@tanstack/react-query";
import Link from "next/link";
import type { ReactNode } from "react";
import { useIdentity } from "@/components/access/identity";
import { api } from "@/components/live/api";
import { Age } from "@/components/ui/age";
import { Button } from "@/components/ui/button";
import { Notice } from "@/components/ui/notice";
import type { Tone } from "@/components/ui/tone";
import type { PullRequest, Source } from "@/lib/model/records";
import { whyNotThroughout } from "@/lib/model/source-rights";
import own from "./pull-requests.module.css";
import { Section } from "./section";
import styles from "./sources.module.css";

const REFETCH_MS = 3000;

const LOOKS: Record<PullRequest["state"], [label: string, tone: Tone]> = {
  "needs-approver": ["From a fork", "amber"],
  previewing: ["Waiting for its preview", "grey"],
  unchanged: ["No change here", "grey"],
  changes: ["Changes objects", "blue"],
  failed: ["Would fail", "red"],
};

export function PullRequests({ source }: { source: Source }): ReactNode {
  const { name } = source;
  const { data, error } = useQuery({
    queryKey: ["pull-requests", name],
    queryFn: ({ signal }) => api("GET /sources/{name}/pull-requests", { params: { name }, signal }),
    meta: { topics: ["sources"] },
    refetchInterval: REFETCH_MS,
  });
  const problem = error?.message ?? data?.problem;
  const checked = data?.checkedAt && (
    <span className={styles.muted}>
      Checked <Age at={data.checkedAt} />
    </span>
  );

  return (
    <Section title="Pull requests" action={checked}>
      {problem && (
        <Notice tone="red" role="alert" title="Comments and statuses may be behind.">
          {problem}
        </Notice>
      )}
      {!problem && !data?.items.length && (
        <p className={styles.muted}>{data?.checkedAt ? "None is open." : "Asking the git host…"}</p>
      )}
      <ul className={styles.items} aria-label="Open pull requests">
        {data?.items.map((pull) => (
          <Item key={`${pull.number} ${pull.commit}`} source={source} pull={pull} />
        ))}
      </ul>
    </Section>
  );
}

function Item({ source, pull }: { source: Source; pull: PullRequest }): ReactNode {
  const { number, title, author, url, commit, state, previewId, problem } = pull;
  const params = { name: source.name, number: String(number) };
  const ask = useMutation({
    mutationFn: () => api("POST /sources/{name}/pull-requests/{number}/preview", { params, body: { commit } }),
  });
  const forbidden = whyNotThroughout(useIdentity(), "approver", source);
  const [label, tone] = LOOKS[state];

  return (
    <li className={own.pull}>
      <a href={url ?? undefined} rel="noreferrer">
        #{number} <bdi>{title}</bdi>
      </a>
      <span className={styles.muted}>
        <bdi>{author}</bdi> · <code>{commit.slice(0, 7)}</code>
      </span>
      <span className={own.state} data-tone={tone}>
        {label}
      </span>
      {previewId !== null && (
        <Link href={`/previews/${previewId}`} prefetch={false}>
          Open the preview
        </Link>
      )}
      {state === "needs-approver" && (
        <Button disabledReason={forbidden} aria-disabled={ask.isPending} onClick={() => !ask.isPending && ask.mutate()}>
          Preview {commit.slice(0, 7)}
        </Button>
      )}
      {(ask.error ?? problem) && (
        <p className={own.problem} data-tone="red" role={ask.error ? "alert" : undefined}>
          {ask.error?.message ?? problem}
        </p>
      )}
    </li>
  );
}
