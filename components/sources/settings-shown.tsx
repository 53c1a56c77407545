import type { ReactNode } from "react";
import { Age } from "@/components/ui/age";
import { describeUnit, EVIDENCE_NAMES } from "@/lib/model/discovered";
import type { Source } from "@/lib/model/records";
import { isFetched } from "@/lib/model/source-types";
import { describeLimit } from "@/lib/text/wording";

export const FORGE_NAMES = { github: "GitHub", gitlab: "GitLab", gitea: "Gitea or Forgejo" };

/** A source's settings in words, by their labels. */
export function settingsShown(source: Source): Record<string, ReactNode> {
  const place = { ...(source.declaredIn !== null && { "Declared in": source.declaredIn }), Cluster: source.cluster };
  const inPart = (names: string[]): string =>
    `${names.join(", ")}${source.partial ? " (only those that you may view)" : ""}`;
  if (source.type === "gate") {
    return {
      Type: source.type,
      ...place,
      Namespaces: inPart(source.namespaces),
      Kinds: source.kinds.join(", "),
      Requesters: source.requesters ? inPart(source.requesters) : "Everyone",
      Mode: source.mode === "hold" ? "Holds writes until they are approved" : "Admits and records writes",
      "While Driftgate is down": source.failurePolicy === "Fail" ? "Writes are refused" : "Writes pass unreviewed",
      "Put into effect by": <code>driftgate gate manifest {source.name} | kubectl apply -f -</code>,
    };
  }
  const mode = source.mode === "observe" ? "Only reports drift" : "Applies what is approved";
  if (source.type === "discovered") {
    const { current } = source.records ?? {};
    return {
      Type: source.type,
      Follows: describeUnit(source),
      "Compared with": EVIDENCE_NAMES[source.evidence],
      ...(current && { "Helm’s revision": `${current.revision}, ${current.status}` }),
      ...place,
      Mode: mode,
      "Removed objects": "Left to the deployer",
    };
  }
  const { confine, serviceAccount } = source;
  return {
    Type: source.type,
    ...(source.type === "git" && { Repository: source.url, Follows: source.ref ?? "The default branch" }),
    ...(source.type === "git" && source.pullRequests && { "Comments at": FORGE_NAMES[source.pullRequests.forge] }),
    ...(source.type === "chart" && {
      Repository: source.url,
      Chart: source.chart,
      Follows: source.version ?? "The newest release",
    }),
    ...("path" in source && { Path: source.path }),
    ...("exclude" in source && source.exclude?.length && { Excludes: source.exclude.join(", ") }),
    ...(isFetched(source) && {
      "Last checked": source.checkedAt === null ? "Not yet" : <Age at={source.checkedAt} />,
    }),
    ...place,
    "Default namespace": source.namespace ?? (source.partial ? "None that you may view" : "Not set"),
    ...(confine?.namespaces && { "Confined to namespaces": inPart(confine.namespaces) }),
    ...(confine?.kinds && { "Confined to kinds": confine.kinds.join(", ") }),
    ...(serviceAccount && { "Acts as": `The service account ${serviceAccount.namespace}/${serviceAccount.name}` }),
    Mode: mode,
    "Removed objects": source.prune && source.mode === "apply" ? "Proposed for deletion" : "Left in the cluster",
    ...(source.stepTimeoutSeconds && { "Each step may take": describeLimit(source.stepTimeoutSeconds * 1000) }),
    "Adopts fields of": ["kubectl, Helm and other known deployers", ...source.adopt].join(", "),
  };
}
