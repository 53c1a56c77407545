import Link from "next/link";
import type { ReactNode } from "react";
import { describeDeployment } from "@/lib/model/discovered";
import type { RevisionOrigin } from "@/lib/model/records";

const RENDERED = {
  plain: "read as plain manifests",
  kustomize: "rendered by Kustomize",
  helm: "rendered by Helm",
  flux: "rendered as Flux would",
  argocd: "rendered as Argo CD would",
};

export function OriginLine({ origin, by }: { origin: RevisionOrigin; by?: string }): ReactNode {
  const pushed = by === undefined ? "pushed" : `pushed by ${by}`;
  if (origin.type === "rollback") {
    return (
      <>
        a rollback to{" "}
        <Link href={`/revisions/${origin.to}`} prefetch={false}>
          an earlier revision
        </Link>
        {by !== undefined && `, asked for by ${by}`}
      </>
    );
  }
  if (origin.type === "directory") return `from its folder, ${RENDERED[origin.renderer]}`;
  if (origin.type === "discovered") return describeDeployment(origin);
  if (origin.type === "chart") return `version ${origin.version} of the chart ${origin.chart}, fetched`;
  if (!origin.commit) return pushed;
  const { hash, author, subject } = origin.commit;
  return (
    <>
      commit <code title={hash}>{hash.slice(0, 7)}</code> <b>{subject}</b> by {author},{" "}
      {origin.type === "push" ? `as stated when ${pushed}` : RENDERED[origin.renderer]}
    </>
  );
}
