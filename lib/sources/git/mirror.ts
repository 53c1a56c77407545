import { hash as digest, randomUUID } from "node:crypto";
import { readdir, readFile, rm } from "node:fs/promises";
import { join } from "node:path";
import { Answers } from "../../async/answers";
import { KeyedMutex, Semaphore } from "../../async/locks";
import { Recent } from "../../async/sharing";
import { FetchError } from "../../model/error";
import type { Commit } from "../../model/records";
import { RemoteError } from "../render/remotes";
import { writeCheckout, type Checkout } from "./checkout";
import { Leases } from "./leases";
import { mergeCommits, type Merge } from "./merge";
import { commitRef, resolveRef, type Ref, type WantedRef } from "./refs";
import { FETCH, packSizes, type GitSession } from "./session";

export const LONGEST_TEXT = 300;
/** What git takes for "no limit". */
export const WHOLE_HISTORY = 2 ** 31 - 1;
const HISTORY_MS = 60_000;
/** Long enough for each source of the repository to come by, at the usual interval. */
const SHARED_MS = 2 * 60_000;
/** So that one slow repository leaves programs for the others. */
const RUNS_AT_ONCE = 4;

export type FetchedCommit = Commit & { email: string };

/** Runs `work` with git set up for the repository, whose bare copy is at `gitDir`. */
export type Connect = <Result>(gitDir: string, work: (session: GitSession) => Promise<Result>) => Promise<Result>;

/** One repository's local copy, which all its sources share. What several ask of it is done once. */
export class Mirror {
  /** Each leaves a pack behind. */
  fetches = 0;
  /** Of its packs. */
  bytes = 0;
  readonly #refs = new Answers<Ref>();
  readonly #commits = new Map<string, FetchedCommit>();
  readonly #followed = new Set<string>();
  /** Those whose last fetch failed, perhaps for the size of a history that was rewritten. */
  readonly #failed = new Set<string>();
  readonly #fetching = new Recent<FetchedCommit>(() => 0);
  readonly #deepened = new Recent<boolean>(() => SHARED_MS);
  readonly #read = new Recent<string>(() => SHARED_MS);
  readonly #checkouts = new Leases<{ root: string; checkout: Promise<Checkout> }>({
    idleMs: SHARED_MS,
    room: 4,
    weightOf: () => 1,
    discard: async ({ root, checkout }) => {
      await checkout.catch(() => undefined);
      await rm(root, { recursive: true, force: true, maxRetries: 3 });
    },
  });
  readonly #writing = new KeyedMutex();
  readonly #runs = new Semaphore(RUNS_AT_ONCE);

  constructor(
    readonly folder: string,
    private readonly connect: Connect,
  ) {}

  /** Where a ref was at some time after `since`. With `onOutage`, the last answer stands while none can be had. */
  async resolve(wanted: WantedRef, since: number, onOutage?: (error: Error) => void): Promise<Ref> {
    const key = JSON.stringify([wanted.ref || "HEAD", wanted.semver]);
    const ask = (): Promise<Ref> => this.#refs.get(key, since, () => this.run((git) => resolveRef(git, wanted)));
    try {
      return commitRef(wanted) ?? (await ask());
    } catch (error) {
      const last = this.#refs.last(key);
      if (!onOutage || !last || !(error instanceof FetchError) || error instanceof RemoteError) throw error;
      onOutage(error);
      return last;
    }
  }

  /** Fetches a ref, unless it is here already. A ref's first commit comes alone, and later ones with what led to them. */
  async fetch({ name, hash }: Ref): Promise<FetchedCommit> {
    const fetch = async ({ git, download }: GitSession): Promise<FetchedCommit> => {
      const isFirst = this.#commits.size === 0;
      const format = hash.length === 64 ? "sha256" : "sha1";
      if (isFirst) await git(["init", "--quiet", "--bare", "--template=", `--object-format=${format}`]);
      const joinsHistory = this.#followed.has(name) || (!isFirst && (await this.cutOffCommits()).size === 0);
      const local = `refs/fetched/${digest("sha1", name)}`;
      const depth = joinsHistory && !this.#failed.has(name) ? [] : ["--depth=1"];
      this.#failed.add(name);
      await download([...FETCH, "--no-filter", ...depth, "origin", `+${name}:${local}`]);
      this.#failed.delete(name);
      this.fetches += 1;
      this.#followed.add(name);
      const described = await git(["log", "-1", "--format=%H%x00%an%x00%ae%x00%s", `${local}^{commit}`, "--"]);
      const [found = "", author = "", email = "", subject = ""] = described
        .split("\0")
        .map((text) => text.trim().slice(0, LONGEST_TEXT));
      const commit = { hash: found, author, email, subject };
      // The ref may have moved on since it was listed. An annotated tag has a hash of its own.
      if (found !== hash && (await git(["rev-parse", local])).trim() === hash) this.#commits.set(hash, commit);
      this.#commits.set(found, commit);
      return commit;
    };
    return this.#commits.get(hash) ?? this.#fetching.get(hash, () => this.#write(fetch));
  }

  /**
   * Fetches a fetched ref's history without its files, which git gets when it needs them. Two refs with their whole
   * history can be merged. False if it cannot be had.
   */
  deepen({ name, hash }: Ref, depth: number = WHOLE_HISTORY): Promise<boolean> {
    // Each new ref may have cut the history again.
    return this.#deepened.get(`${hash} ${depth} ${this.#followed.size}`, () =>
      this.#write(async ({ download }) => {
        if ((await this.cutOffCommits()).size === 0) return true;
        const timeout = AbortSignal.timeout(HISTORY_MS);
        try {
          await download([...FETCH, "--filter=blob:none", `--depth=${depth}`, "origin", name], timeout);
          return true;
        } catch (error) {
          if (error instanceof FetchError || timeout.aborted) return false;
          throw error;
        } finally {
          this.fetches += 1;
        }
      }),
    );
  }

  /** For two commits whose refs were deepened. The tree that it gives can be checked out as a commit can. */
  merge(base: string, head: string): Promise<Merge> {
    return this.#write((session) => mergeCommits(session, base, head));
  }

  has(commit: string): boolean {
    return this.#commits.has(commit);
  }

  /** Those whose parents were not fetched. */
  async cutOffCommits(): Promise<Set<string>> {
    const listed = await readFile(join(this.folder, "git/shallow"), "utf8").catch((error: unknown) => {
      if ((error as NodeJS.ErrnoException).code === "ENOENT") return "";
      throw error;
    });
    return new Set(listed.split("\n").filter(Boolean));
  }

  /** What git prints, for a command that only reads commits. */
  read(...args: string[]): Promise<string> {
    return this.#read.get(JSON.stringify([this.fetches, args]), () => this.run(({ git }) => git(args)));
  }

  /** The files of a commit that is here. They stay until `release` is called. */
  checkOut(commit: string): { checkout: Promise<Checkout>; release: () => Promise<void> } {
    const { value, release } = this.#checkouts.take(commit, (spoil) => {
      const root = join(this.folder, randomUUID());
      const checkout = this.#write((session) => writeCheckout(session, commit, root));
      checkout.catch(spoil);
      return { root, checkout };
    });
    return { checkout: value.checkout, release };
  }

  async run<Result>(work: (session: GitSession) => Promise<Result>): Promise<Result> {
    await this.#runs.acquire();
    try {
      return await this.connect(join(this.folder, "git"), work);
    } finally {
      this.#runs.release();
    }
  }

  async remove(): Promise<void> {
    await this.#checkouts.clear();
    await this.#writing.run("", () => rm(this.folder, { recursive: true, force: true, maxRetries: 3 }));
  }

  #write<Result>(work: (session: GitSession) => Promise<Result>): Promise<Result> {
    return this.#writing.run("", async () => {
      try {
        return await this.run(work);
      } finally {
        await removeLeftovers(join(this.folder, "git"));
        this.bytes = packSizes(join(this.folder, "git")).reduce((sum, size) => sum + size, 0);
      }
    });
  }
}

/** A git that was stopped leaves its locks, which would block every later one, and what it had half downloaded. */
async function removeLeftovers(gitDir: string): Promise<void> {
  const paths = await readdir(gitDir, { recursive: true }).catch(() => []);
  for (const path of paths.filter((each) => /\.lock$|\/tmp_\w+$/.test(each)))
    await rm(join(gitDir, path), { force: true, recursive: true });
}
