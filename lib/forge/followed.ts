import type { FetchAccess } from "../config/fetch-access";
import { backOff } from "../async/pause";
import { FetchError } from "../model/error";
import type { PullRequest } from "../model/records";
import type { Finding, Part, Pull, Setback } from "../store/pull-requests";
import { allSources, type StoredSource } from "../store/sources";
import type { Reader } from "../store/store";
import { forgeAddress, type ForgeAddress } from "./address";

export type GitSource = Extract<StoredSource, { type: "git" }>;

/** A repository, and all its sources that have `pullRequests`, by name. The first one's token speaks for them. */
export interface Followed {
  address: ForgeAddress;
  sources: GitSource[];
}

/** Undefined if the source has no `pullRequests`. */
export function addressOf(
  access: FetchAccess,
  source: Pick<GitSource, "url" | "pullRequests">,
): ForgeAddress | FetchError | undefined {
  try {
    return source.pullRequests && forgeAddress(access, source.url, source.pullRequests);
  } catch (error) {
    if (error instanceof FetchError) return error;
    throw error;
  }
}

/** By repository. A source whose credential does not fit is left out, and its page says why. */
export async function followedIn(reader: Reader, access: FetchAccess): Promise<Map<string, Followed>> {
  const sources = (await allSources(reader)).filter((source) => source.type === "git");
  const followed = new Map<string, Followed>();
  for (const source of sources.sort((a, b) => (a.name < b.name ? -1 : 1))) {
    const address = addressOf(access, source);
    if (!address || address instanceof FetchError) continue;
    const entry = followed.get(address.repository) ?? { address, sources: [] };
    followed.set(address.repository, entry);
    entry.sources.push(source);
  }
  return followed;
}

/** Whether merging it would move the branch that the source follows. */
export function isAimedAt({ base }: Pull, { ref = "HEAD" }: GitSource, defaultBranch: string | undefined): boolean {
  return base === (ref === "HEAD" ? defaultBranch : ref.replace(/^refs\/heads\//, ""));
}

export function mayPreview({ isFork, commit }: Pull, { asked }: Part): boolean {
  return !isFork || asked === commit;
}

/** What was found for the pull request's present head, if anything. */
export function findingFor({ commit }: Pull, { result }: Part): Finding | undefined {
  return result?.commit === commit ? result.finding : undefined;
}

export function stateOf(pull: Pull, part: Part): PullRequest["state"] {
  const finding = findingFor(pull, part);
  if (!finding) return mayPreview(pull, part) ? "previewing" : "needs-approver";
  if (finding.kind !== "changes") return finding.kind === "unchanged" ? "unchanged" : "failed";
  return finding.changes.refused + finding.changes.unrendered > 0 ? "failed" : "changes";
}

const LONGEST_WAIT_MS = 5 * 60_000;

export function setbackAfter(last: Setback | undefined, message: string): Setback {
  const failures = (last?.failures ?? 0) + 1;
  return { message, failures, retryAt: Date.now() + backOff(failures + 3, LONGEST_WAIT_MS) };
}
