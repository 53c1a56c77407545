import { setMaxListeners } from "node:events";
import type { Logger } from "pino";
import type { FetchAccess } from "../../config/fetch-access";
import { Mirrors } from "../git/mirrors";
import { NO_CACHE, type Cache } from "./cache";
import { Downloads } from "./downloads";
import { Permit, type Home } from "./permit";
import { Visit, type VisitOptions } from "./visit";

/** What all of a process's sources share: mirrors of repositories, and downloads. */
export class Fetcher {
  readonly #closing = new AbortController();
  readonly #mirrors: Mirrors;
  readonly #downloads: Downloads;

  constructor(
    readonly access: FetchAccess,
    { cache = NO_CACHE, log, marker }: { cache?: Cache; log?: Logger; marker?: string } = {},
  ) {
    const { signal } = this.#closing;
    setMaxListeners(Infinity, signal);
    this.#mirrors = new Mirrors(access, signal, marker);
    this.#downloads = new Downloads(cache, signal, log);
  }

  /** Whatever `work` opens can be read until it has ended. */
  async visit<Result>(
    { home, since = performance.now(), ...options }: VisitOptions & { home?: Home; since?: number },
    work: (visit: Visit) => Promise<Result>,
  ): Promise<Result> {
    const visit = new Visit(this.#mirrors, this.#downloads, { permit: new Permit(this.access, home), since }, options);
    try {
      return await work(visit);
    } finally {
      await visit.end();
    }
  }

  async close(): Promise<void> {
    this.#closing.abort();
    await this.#mirrors.close();
  }
}
