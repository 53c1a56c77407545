import { textAt } from "../manifest/json";
import type { Listed } from "./list";
import { backOff, pause } from "./pause";
import { failure, type Failure } from "./reply";
import { selectionPathOf, type Resource, type Scope } from "./resource";
import type { Transport } from "./transport";
import { readWatch, type WatchEvent } from "./watch";

export interface FeedOptions {
  resource: Resource;
  scope: Scope;
  accept?: string;
  /** When the server is asked to end each watch. One that is silent for a quarter longer is taken as frozen. */
  watchSeconds: number;
  longestPauseMs: number;
  list(signal: AbortSignal): Promise<Listed>;
  onEvent(event: WatchEvent): void;
  /** Null once a watch is open, and the cause whenever none can be. */
  onState(failure: Failure | null): void;
}

/** A watch that ends sooner than this, with no event, has achieved nothing. */
const BRIEF_MS = 500;

/** Lists a scope, then watches it, for ever: it resumes a watch that ends, and lists again after one that fails. */
export class Feed {
  private readonly stopping = new AbortController();
  private resting: AbortController | undefined;
  private waiting: (() => void)[] = [];
  private watching = false;
  private failures = 0;

  constructor(
    private readonly transport: Transport,
    readonly options: FeedOptions,
  ) {
    void this.run(this.stopping.signal).then(() => this.stop());
  }

  get isOpen(): boolean {
    return this.watching;
  }

  /** Cuts short any back-off, and resolves once a watch is open or the attempt has failed. */
  settle(): Promise<void> {
    if (this.watching || this.stopping.signal.aborted) return Promise.resolve();
    this.resting?.abort();
    return new Promise((resolve) => this.waiting.push(resolve));
  }

  stop(): void {
    this.stopping.abort();
    this.resting?.abort();
    this.release();
  }

  private async run(signal: AbortSignal): Promise<void> {
    const stopped = (): boolean => signal.aborted || this.transport.closed.aborted;
    while (!stopped()) {
      const listed = await this.options.list(signal);
      const ended = listed.kind === "listed" ? await this.watchFrom(listed.version, signal) : listed;
      this.watching = false;
      // An expired version or continue token is routine, and the next list mends it.
      if (ended.code !== 410 || this.failures > 1) this.report(ended);
      if (stopped()) return;
      this.resting = new AbortController();
      await pause(backOff(this.failures++, this.options.longestPauseMs), this.resting.signal);
    }
  }

  private async watchFrom(resourceVersion: string, signal: AbortSignal): Promise<Failure> {
    const { resource, scope, accept, watchSeconds } = this.options;
    for (let fruitless = 0; fruitless < 3;) {
      const query = {
        watch: "true",
        allowWatchBookmarks: "true",
        timeoutSeconds: String(watchSeconds),
        resourceVersion,
      };
      const path = selectionPathOf(resource, scope, query);
      const stream = await this.transport.stream({ path, accept, signal, idleMs: watchSeconds * 1250 });
      if (stream.kind === "failure") return stream;
      this.report(null);

      const openedAt = Date.now();
      const refusal = await readWatch(stream.body, (event) => {
        resourceVersion = textAt(event.object, "metadata", "resourceVersion") ?? resourceVersion;
        if (event.type !== "BOOKMARK" && !signal.aborted) this.options.onEvent(event);
      });
      const achieved = resourceVersion !== query.resourceVersion || Date.now() - openedAt > BRIEF_MS;
      if (achieved) this.failures = 0;
      if (refusal) return refusal;
      fruitless = achieved ? 0 : fruitless + 1;
    }
    return failure(`Each watch on ${resource.plural} is closed as soon as it opens.`);
  }

  private report(cause: Failure | null): void {
    this.watching = cause === null;
    if (!this.stopping.signal.aborted) this.options.onState(cause);
    this.release();
  }

  private release(): void {
    for (const resolve of this.waiting.splice(0)) resolve();
  }
}
