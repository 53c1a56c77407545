import type { IncomingMessage } from "node:http";
import { backOff, pause } from "../async/pause";
import type { KubeObject } from "../manifest/identity";
import { get, isObject, textAt } from "../manifest/json";
import { isLater, latestVersion, versionOf, type Listed } from "./read";
import { failure, failureOfStatus, parseObject, type Failure } from "./reply";
import { selectionPathOf, type Resource, type Scope } from "./resource";
import { Silence, type Transport } from "./transport";

interface FeedOptions {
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
  /** `isBehind` has changed. */
  onLag?: () => void;
}

/** A watch that ends sooner than this, with no event, has achieved nothing. */
const BRIEF_MS = 500;
/** A gap between two watches is routine up to this length. */
const BEHIND_MS = 5_000;
const REWOUND = failure("The cluster has gone back to an earlier state, as after a restore.", 410);

interface WatchEvent {
  type: string;
  object: KubeObject;
}

/** Lists a scope, then watches it, for ever: it resumes a watch that ends, and lists again after one that fails. */
export class Feed {
  private readonly stopping = new AbortController();
  private resting: AbortController | undefined;
  private waiting: (() => void)[] = [];
  private watching = false;
  private failures = 0;
  private gap: NodeJS.Timeout | undefined;
  private behind = false;

  constructor(
    private readonly transport: Transport,
    readonly options: FeedOptions,
  ) {
    void this.run(this.stopping.signal).then(() => this.stop());
  }

  get isOpen(): boolean {
    return this.watching;
  }

  /** A watch ended a while ago, and no other has opened, whether or not anything has failed yet. */
  get isBehind(): boolean {
    return this.behind;
  }

  /** Cuts short any back-off, and resolves once a watch is open or the attempt has failed. */
  openNow(): Promise<void> {
    if (this.watching || this.stopping.signal.aborted) return Promise.resolve();
    this.resting?.abort();
    return new Promise((resolve) => this.waiting.push(resolve));
  }

  stop(): void {
    this.stopping.abort();
    this.resting?.abort();
    this.endGap();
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
      const ms = Math.max(backOff(this.failures++, this.options.longestPauseMs), ended.retryAfterMs ?? 0);
      await pause(ms, this.resting.signal);
    }
  }

  private async watchFrom(resourceVersion: string, signal: AbortSignal): Promise<Failure> {
    const { resource, scope, accept, watchSeconds } = this.options;
    // With no version, a watch would start from whenever it opens, and miss what was deleted before that.
    if (resourceVersion === "") return failure(`Lists of ${resource.plural} give no version to watch from.`, 405);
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
      this.endGap();
      this.report(null);

      const openedAt = Date.now();
      const refusal = await readWatch(stream.body, (event) => {
        resourceVersion = versionOf(event.object) ?? resourceVersion;
        if (event.type !== "BOOKMARK" && !signal.aborted) this.options.onEvent(event);
      });
      if (signal.aborted) break;
      this.gap = setTimeout(() => this.setBehind(true), BEHIND_MS).unref();
      const lastedMs = Date.now() - openedAt;
      const achieved = resourceVersion !== query.resourceVersion || lastedMs > BRIEF_MS;
      if (achieved) this.failures = 0;
      // A busy process hears late that a watch has opened, hence the margin.
      const ranItsCourse = !refusal && stream.body.complete && lastedMs > watchSeconds * 900;
      if (!ranItsCourse) this.transport.identity.doubt();
      if (refusal) return refusal;
      fruitless = achieved ? 0 : fruitless + 1;
      if (ranItsCourse) continue;

      // The server may have been replaced. One restored from a backup accepts a watch from its future, and says nothing.
      const latest = await latestVersion(this.transport, { resource, scope, signal });
      if (latest.kind === "failure") return latest;
      if (isLater(resourceVersion, latest.version)) return REWOUND;
    }
    return failure(`Each watch on ${resource.plural} is closed as soon as it opens.`);
  }

  private endGap(): void {
    clearTimeout(this.gap);
    this.setBehind(false);
  }

  private setBehind(behind: boolean): void {
    if (behind === this.behind) return;
    this.behind = behind;
    this.options.onLag?.();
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

/**
 * Reads a watch to its end. Gives a failure if the server sent one, as it does with a 410 inside a 200, or fell silent.
 * A connection that breaks is only an end: no event was lost, so the watch can go on from the last one.
 */
async function readWatch(body: IncomingMessage, onEvent: (event: WatchEvent) => void): Promise<Failure | null> {
  for await (const line of linesOf(body)) {
    const event = parseObject(line);
    const [type, object] = [textAt(event, "type"), get(event, "object")];
    if (type === "ERROR" && isObject(object)) return failureOfStatus(object);
    if (type === undefined || !isObject(get(object, "metadata")))
      return failure("The watch sent something that is not an event.");
    onEvent({ type, object: object as KubeObject });
  }
  // Whatever swallowed this watch's events may swallow the next one's, so only a list can be trusted.
  return body.errored instanceof Silence ? failure(`The watch froze: ${body.errored.message}.`) : null;
}

/** Whole lines only: `readline` would also give the half of an event that a broken connection leaves. */
async function* linesOf(body: IncomingMessage): AsyncGenerator<string> {
  let unfinished = "";
  try {
    for await (const chunk of body.setEncoding("utf8") as AsyncIterable<string>) {
      const lines = chunk.split("\n");
      lines[0] = unfinished + (lines[0] ?? "");
      unfinished = lines.pop() ?? "";
      yield* lines.filter(Boolean);
    }
  } catch {
    return;
  }
}
