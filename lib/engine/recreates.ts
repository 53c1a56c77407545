import PQueue from "p-queue";
import { pause } from "../cluster/pause";

const AT_ONCE = 4;
const PATIENCE_MS = 10_000;

/**
 * Lets few recreates be under way at once, since each leaves its object missing for a time. One that has to wait, as for
 * a finalizer, keeps its place for a while, and then lets the next begin.
 */
export class Recreates {
  readonly #places = new PQueue({ concurrency: AT_ONCE });
  /** By object id. */
  readonly #begun = new Map<string, AbortController>();

  /** Runs `write` in its turn, and settles with it. It says whether the old object may be gone, and the new not there. */
  begin(objectId: string, write: () => Promise<boolean>): Promise<unknown> {
    return new Promise((resolve) => {
      void this.#places.add(async () => {
        const ended = new AbortController();
        this.#begun.set(objectId, ended);
        const written = write();
        resolve(written);
        if (await written.catch(() => false)) await pause(PATIENCE_MS, ended.signal);
        if (this.#begun.get(objectId) === ended) this.#begun.delete(objectId);
      });
    });
  }

  end(objectId: string): void {
    this.#begun.get(objectId)?.abort();
  }

  endAll(): void {
    for (const ended of this.#begun.values()) ended.abort();
  }
}
