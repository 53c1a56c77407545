import { ApiError, FetchError } from "../../model/error";
import type { PreviewedRef } from "../../model/records";
import type { Merge } from "../git/merge";
import type { Mirror } from "../git/mirror";
import { mayBeOfFork, type Ref } from "../git/refs";
import type { Visit } from "../remotes/visit";
import { RemoteError } from "../render/remotes";

export interface WantedMerge {
  ref: string;
  /** If the ref is at another commit, nothing is rendered. */
  commit?: string | undefined;
  /** Whether it may be a fork's, which takes an approver. */
  allowsFork: boolean;
}

/** Fetches a ref afresh, and merges it into the source's own. Throws an `ApiError`. */
export async function fetchMerge(
  visit: Visit,
  mirror: Mirror,
  own: string | undefined,
  wanted: WantedMerge,
): Promise<{ base: Ref; ref: PreviewedRef; merge: Merge }> {
  async function fetch(name: string | undefined): Promise<[Ref, string]> {
    const listed = await visit.wait(mirror.resolve({ ref: name }, visit.since));
    const { hash, subject } = await visit.wait(mirror.fetch(listed));
    return [{ ...listed, hash }, subject];
  }
  try {
    const [[base], [head, subject]] = [await fetch(own), await fetch(wanted.ref)];
    if (wanted.commit !== undefined && wanted.commit !== head.hash)
      throw new ApiError("stale-digest", `${wanted.ref} is no longer at ${wanted.commit}.`);
    if (!wanted.allowsFork && (await visit.wait(mirror.run((git) => mayBeOfFork(git, head))))) {
      const why = `No branch or tag is at ${wanted.ref}, so it may come from a fork.`;
      throw new ApiError("forbidden", `${why} Name a branch or tag, or have an approver preview it.`);
    }
    for (const each of [base, head])
      if (!(await visit.wait(mirror.deepen(each))))
        throw new ApiError("unavailable", "A merge needs the repository's history, which could not be fetched.");
    const into = { name: base.name.replace(/^refs\/(heads|tags)\//, ""), commit: base.hash };
    const ref = { name: wanted.ref, commit: head.hash, subject, base: into };
    return { base, ref, merge: await visit.wait(mirror.merge(base.hash, head.hash)) };
  } catch (error) {
    if (!(error instanceof FetchError)) throw error;
    const isMistake = error instanceof RemoteError && error.code !== "unreachable";
    throw new ApiError(isMistake ? "invalid-request" : "unavailable", error.message);
  }
}
