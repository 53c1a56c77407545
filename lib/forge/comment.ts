import { groupBy } from "../manifest/group-by";
import { code, fit, link } from "../report/export-markdown";
import type { Finding, Landing, Part, Pull } from "../store/pull-requests";
import { listOf, plural } from "../text/wording";
import { findingFor, stateOf } from "./followed";
import type { Status } from "./hosts/forge";

/** With its author, this tells Driftgate's comment from the others. */
export const MARKER = "<!-- driftgate -->";
const MOST_LINKS = 30;

/** One of the sources whose branch the pull request is aimed at. */
export interface Entry {
  source: string;
  cluster: string;
  part: Part;
}

export interface Draft {
  body: string;
  /** If not, it only brings an earlier comment up to date. */
  isNews: boolean;
}

const ENDINGS: Record<Extract<Landing, { kind: "revision" }>["outcome"], string> = {
  waiting: "is waiting",
  running: "is being applied",
  deploying: "is not yet all in the cluster",
  healthy: "ended **healthy**",
  failed: "has **failed**",
  rejected: "was **rejected**",
  replaced: "was replaced by a later one before it had ended",
};

/** Null while previews are under way: the last comment, which names its commit, then stands. */
export function commentOn(pull: Pull, entries: readonly Entry[], origin: string): Draft | null {
  const isUnderWay = ({ part }: Entry): boolean =>
    stateOf(pull, part) === "previewing" && part.setback?.commit !== pull.commit;
  if (pull.state === "closed" || (pull.state === "open" && entries.some(isUnderWay))) return null;
  if (pull.state === "merged" && entries.some(({ part }) => awaitsLanding(pull, part))) return null;

  const isFailed = ({ part }: Entry): number => Number(stateOf(pull, part) === "failed");
  const touched = entries
    .map((entry) => ({ ...entry, finding: findingFor(pull, entry.part) }))
    .filter(({ finding, part }) =>
      pull.state === "open" || finding ? finding?.kind !== "unchanged" : part.landing?.kind !== "unrevised",
    )
    .sort((a, b) => isFailed(b) - isFailed(a));
  const planned = touched.flatMap(({ source, finding }) => (finding?.kind === "changes" ? { source, ...finding } : []));

  const summaries = touched.map(({ source, cluster, part, finding }) => {
    const lines = [
      ...(pull.state === "merged" && part.landing ? [landingLine(part.landing, source, origin)] : []),
      ...(finding ? findingLines(finding, source, origin) : [whyNotPreviewed(pull, part)]),
    ];
    return [`**${code(source)}** on cluster ${code(cluster)}\n`, ...lines.map((line) => `- ${line}`), ""].join("\n");
  });
  // Clusters often get the very same change.
  const shared = groupBy(
    planned.flatMap(({ source, changes }) => changes.groups.map((block) => ({ source, block }))),
    ({ block }) => block,
  );
  const groups = [...shared].map(([block, uses]) => {
    const names = [...new Set(uses.map(({ source }) => code(source)))];
    return planned.length > 1 ? `${block}\n\nIn ${listOf(names, 6)}.` : block;
  });
  const links = planned.flatMap(({ source, previewId }) =>
    previewId === null ? [] : link(code(source), `${origin}/previews/${previewId}`),
  );

  const commit = code(pull.commit.slice(0, 7));
  const title = pull.state === "merged" ? `${commit} is merged` : `what merging ${commit} would do`;
  const blocks = [
    `${MARKER}\n### Driftgate: ${title}\n`,
    ...(touched.length > 0 ? summaries : ["It changes no object."]),
    ...groups,
  ];
  const body = fit(blocks, (omitted) => {
    const lostGroups = Math.min(omitted, groups.length) + sum(planned.map(({ changes }) => changes.moreGroups));
    const lost = [
      ...(omitted > groups.length ? [plural(omitted - groups.length, "more source")] : []),
      ...(lostGroups > 0 ? [`${plural(lostGroups, "more group")} of changes`] : []),
    ];
    const more = links.length > MOST_LINKS ? [link(`${links.length - MOST_LINKS} more`, `${origin}/sources`)] : [];
    return [
      ...(lost.length > 0 ? [`\n**Too long for a comment: ${listOf(lost)} left out.**`] : []),
      ...(links.length > 0 ? [`\nSee it side by side: ${[...links.slice(0, MOST_LINKS), ...more].join(" · ")}`] : []),
    ].join("\n");
  });
  const isNews = touched.some(({ finding, part }) => finding !== undefined || part.landing?.kind === "revision");
  return { body: body.trim(), isNews };
}

export function awaitsLanding(pull: Pull, part: Part): boolean {
  return part.landing === undefined && findingFor(pull, part)?.kind !== "unchanged";
}

function findingLines(finding: Finding, source: string, origin: string): string[] {
  if (finding.kind === "changes") return finding.changes.consequences;
  if (finding.kind === "unchanged") return [];
  const fault = finding.kind === "conflict" ? "It conflicts with its base branch" : "It does not render";
  const why = finding.isPublic
    ? code(finding.message)
    : `${link("The source's page", `${origin}/sources/${source}`)} says why.`;
  return [`**${fault}.** ${why}`];
}

function whyNotPreviewed(pull: Pull, part: Part): string {
  if (pull.state === "merged") return "This commit was not previewed.";
  return stateOf(pull, part) === "needs-approver"
    ? "This commit comes from a fork, so it is previewed only when an approver asks."
    : "It could not be previewed just now. Driftgate keeps trying.";
}

function landingLine(landing: Landing, source: string, origin: string): string {
  if (landing.kind === "revision")
    return `${link("Its revision", `${origin}/revisions/${landing.revisionId}`)} ${ENDINGS[landing.outcome]}.`;
  if (landing.kind === "unrevised") return "The merge made no new revision.";
  return `**The merge has not been loaded.** ${link("The source's page", `${origin}/sources/${source}`)} says why.`;
}

/** One for all sources. Null if there is none to speak for. */
export function statusOf(pull: Pull, entries: readonly Entry[], origin: string): Status | null {
  const first = (state: string): Entry | undefined => entries.find(({ part }) => stateOf(pull, part) === state);
  const leading = first("failed") ?? first("previewing") ?? first("needs-approver") ?? first("changes") ?? entries[0];
  if (!leading) return null;
  const finding = findingFor(pull, leading.part);
  const previewId = finding?.kind === "changes" ? finding.previewId : null;
  const url = previewId === null ? `${origin}/sources/${leading.source}` : `${origin}/previews/${previewId}`;
  const all = entries.map(({ part }) => findingFor(pull, part)).filter((each) => each?.kind === "changes");
  const [changed, unchecked, refused] = [
    sum(all.map(({ changes }) => changes.objects.length)),
    sum(all.map(({ changes }) => changes.unchecked)),
    sum(all.map(({ changes }) => changes.refused)),
  ];

  switch (stateOf(pull, leading.part)) {
    case "failed": {
      const fault = refused > 0 ? `The cluster would refuse ${plural(refused, "object")}` : "It does not render";
      return { state: "failure", description: finding?.kind === "conflict" ? "It has conflicts" : fault, url };
    }
    case "previewing":
      return { state: "pending", description: "Waiting for the preview", url };
    case "needs-approver":
      return { state: "pending", description: "A fork is previewed when an approver asks", url };
    case "changes": {
      const doubt = unchecked > 0 ? `, of which ${unchecked} could not be checked` : "";
      return { state: "success", description: `It changes ${plural(changed, "object")}${doubt}`, url };
    }
    case "unchanged":
      return { state: "success", description: "It changes no object", url };
  }
}

function sum(counts: number[]): number {
  return counts.reduce((total, count) => total + count, 0);
}
