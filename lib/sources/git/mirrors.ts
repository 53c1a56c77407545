import { existsSync, mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { basename, dirname, join } from "node:path";
import type { FetchAccess } from "../../config/fetch-access";
import { MIB } from "../../manifest/limits/limits";
import { inScratchFolder } from "../program";
import { Leases } from "./leases";
import { Mirror } from "./mirror";
import { MAX_REPOSITORY_BYTES, openGit, type Repository } from "./session";

const PREFIX = "driftgate-git-";
/** git slows down with each pack, and starting afresh costs less than tidying. */
const MAX_FETCHES = 500;

/**
 * A mirror for each repository and credential. They lie in a private temporary folder and not with the data, since
 * repositories may hold Secrets, which are never stored in the clear.
 */
export class Mirrors {
  readonly #leases = new Leases<Mirror>({
    idleMs: 25 * 3600_000,
    room: 4 * MAX_REPOSITORY_BYTES,
    weightOf: ({ bytes }) => Math.max(bytes, MIB),
    isWorn,
    discard: (mirror) => mirror.remove(),
  });
  #folder: string | undefined;

  /** `marker` is a file in which to note the folder, so that the next process removes it if this one is killed. */
  constructor(
    private readonly access: FetchAccess,
    private readonly signal: AbortSignal,
    private readonly marker?: string,
  ) {
    const left = marker !== undefined && existsSync(marker) ? readFileSync(marker, "utf8") : "";
    if (basename(left).startsWith(PREFIX)) rmSync(left, { recursive: true, force: true });
  }

  lease(repository: Repository): { mirror: Mirror; release: () => Promise<void> } {
    const { access, signal } = this;
    signal.throwIfAborted();
    const key = JSON.stringify([repository.url.replace(/\/+$/, ""), repository.credential]);
    const { value, release } = this.#leases.take(
      key,
      () =>
        new Mirror(this.#newFolder(), (gitDir, work) =>
          inScratchFolder(async (scratch) => work(await openGit({ scratch, gitDir, access, signal }, repository))),
        ),
    );
    return { mirror: value, release };
  }

  /** Abort the signal first. */
  async close(): Promise<void> {
    await this.#leases.clear();
    if (this.#folder !== undefined) await rm(this.#folder, { recursive: true, force: true, maxRetries: 3 });
  }

  #newFolder(): string {
    if (this.#folder === undefined || !existsSync(this.#folder)) {
      this.#folder = realpathSync(mkdtempSync(join(tmpdir(), PREFIX)));
      if (this.marker !== undefined) {
        mkdirSync(dirname(this.marker), { recursive: true, mode: 0o700 });
        writeFileSync(this.marker, this.#folder);
      }
    }
    return mkdtempSync(join(this.#folder, "repository-"));
  }
}

/** Systems clear out their temporary folders, too. */
function isWorn({ folder, fetches, bytes }: Mirror): boolean {
  const isGone = !existsSync(fetches > 0 ? join(folder, "git/HEAD") : folder);
  return isGone || fetches > MAX_FETCHES || bytes > 2 * MAX_REPOSITORY_BYTES;
}
