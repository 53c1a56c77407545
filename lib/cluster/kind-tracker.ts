import { sharedRun } from "../async/sharing";
import { refOf, type ObjectRef } from "../manifest/identity";
import { equal } from "../manifest/json";
import { whyUnserved, type Catalog, type Located } from "./catalog";
import type { ReadListener, Tracking } from "./cluster";
import { Feed } from "./feed";
import { readUnaddressable, versionOf } from "./read";
import { LISTED_PER_REQUEST, Reader } from "./reader";
import type { Failure } from "./reply";
import { keyOfScope, type Kind, type Scope, type Read } from "./resource";
import type { RightsChecker } from "./rights";
import { Denials, scopeChooser } from "./scopes";
import type { Staleness, StaleParts } from "./staleness";
import { tick, TrackedObject, type Sighting } from "./tracked-object";
import type { Transport } from "./transport";

interface Connection {
  transport: Transport;
  catalog: Catalog;
  rightsTo: RightsChecker;
  staleness: Staleness;
  watchSeconds: number;
}

/** Objects tracked within this time of each other share a list. */
const GATHER_MS = 10;
/** Objects that cannot be watched are read this often, or as often as 20 requests a second allow. */
const POLL_MS = 2_000;
const POLL_MS_PER_REQUEST = 50;

/** The objects that one scope keeps current. Those with no scope are polled. */
interface Share {
  scope: Scope | null;
  objects: TrackedObject[];
}

/** Keeps the tracked objects of one kind current, by as few and as narrow watches as suit them. */
export class KindTracker {
  private readonly objects = new Map<string, TrackedObject>();
  private readonly feeds = new Map<string, Feed>();
  private readonly denials: Denials;
  private readonly stale: StaleParts;
  private reader: Reader | undefined;
  /** That of the schema by which the objects were read. */
  private edition = 0;
  private gathering: NodeJS.Timeout | undefined;
  private polling: NodeJS.Timeout | undefined;
  private pollIsDue = false;

  /** Gives a first read to the objects that have none, and another to those that are polled or have failed. */
  private readonly catchUp = sharedRun(async () => {
    const polling = this.pollIsDue;
    this.pollIsDue = false;
    const isPolled = (tracked: TrackedObject, scope: Scope | null): boolean => scope === null || tracked.isUnreadable;
    const shares = await this.refresh(
      (tracked, scope) => tracked.awaitsFirstRead || (polling && isPolled(tracked, scope)),
    );
    let requests = 0;
    for (const { scope, objects } of shares)
      requests += objects.filter((tracked) => isPolled(tracked, scope)).length / (scope ? LISTED_PER_REQUEST : 1);
    if (requests > 0) this.pollAfter(Math.max(POLL_MS, requests * POLL_MS_PER_REQUEST));
  });

  constructor(
    private readonly connection: Connection,
    private readonly kind: Kind,
  ) {
    this.denials = new Denials(connection.rightsTo, connection.transport.closed);
    this.stale = connection.staleness.of(kind.kind);
  }

  track(ref: ObjectRef, onChange: ReadListener): Tracking {
    const key = keyOfScope(ref);
    const tracked = this.objects.get(key) ?? new TrackedObject(ref, this.stale);
    if (!this.objects.has(key)) this.catchUpSoon();
    this.objects.set(key, tracked);
    const listener: ReadListener = (before, now) => onChange(before, now);
    tracked.listeners.add(listener);
    return {
      current: () => tracked.current(),
      stop: () => {
        if (!tracked.listeners.delete(listener) || tracked.listeners.size > 0) return;
        this.objects.delete(key);
        this.stale.delete(tracked);
        tracked.failRead("The object is no longer tracked.");
        this.catchUpSoon();
      },
    };
  }

  async reread(refs: readonly ObjectRef[]): Promise<void> {
    const wanted = new Set(refs.map((ref) => this.objects.get(keyOfScope(ref))));
    const askedAt = tick();
    await this.refresh((tracked) => wanted.has(tracked) && !tracked.wasReadAfter(askedAt));
    this.catchUpSoon();
  }

  async see(ref: ObjectRef, sighting: Sighting): Promise<void> {
    await this.reader?.see(ref, sighting);
    if (this.objects.get(keyOfScope(ref))?.isUnreadable) this.pollAfter(POLL_MS);
  }

  watches(): Feed[] {
    return [...this.feeds.values()];
  }

  /** Something has changed that may end a failure, or move the kind. */
  wake(): void {
    for (const feed of this.feeds.values()) void feed.openNow();
    this.pollIsDue = true;
    this.catchUpSoon();
  }

  close(): void {
    clearTimeout(this.gathering);
    clearTimeout(this.polling);
    this.stopFeedsExcept(new Map());
    for (const tracked of this.objects.values()) {
      tracked.listeners.clear();
      tracked.failRead("The connection to the cluster was closed.");
    }
    this.objects.clear();
  }

  private catchUpSoon(): void {
    this.gathering ??= setTimeout(() => {
      this.gathering = undefined;
      void this.catchUp();
    }, GATHER_MS);
  }

  private pollAfter(ms: number): void {
    this.polling ??= setTimeout(() => {
      this.polling = undefined;
      this.pollIsDue = true;
      void this.catchUp();
    }, ms).unref();
  }

  /** Reads the objects that are still `wanted` once their watches have started, which lists them anyway. */
  private async refresh(wanted: (tracked: TrackedObject, scope: Scope | null) => boolean): Promise<Share[]> {
    for (;;) {
      const located = this.objects.size > 0 ? await this.connection.catalog.locate(this.kind) : null;
      const shares = this.arrange(located);
      const { reader } = this;
      const outcomes = [...shares].map(async ([key, { scope, objects }]) => {
        if (!objects.some((tracked) => wanted(tracked, scope))) return "done";
        await this.feeds.get(key)?.openNow();
        if (scope !== null && !this.feeds.has(key)) return "moved";
        const due = objects.filter((tracked) => wanted(tracked, scope));
        await reader?.refresh(
          due.filter((tracked) => !tracked.isUnwatched),
          scope,
        );
        return "done";
      });
      if (!(await Promise.all(outcomes)).includes("moved")) return [...shares.values()];
    }
  }

  /** Starts and stops watches until each object has the one that suits it. */
  private arrange(located: Located | null): Map<string, Share> {
    const shares = new Map<string, Share>();
    if (located?.kind !== "served") {
      this.stopFeedsExcept(shares);
      if (located) for (const tracked of this.objects.values()) settleAs(tracked, readUnserved(this.kind, located));
      return shares;
    }
    const { resource } = located;
    const edition = this.connection.catalog.editionOf(this.kind);
    // Defaults and pruning apply as an object is read, so a new schema changes objects without any event.
    if (!this.reader || edition !== this.edition || !equal({ ...this.reader.resource }, { ...resource })) {
      this.edition = edition;
      this.stopFeedsExcept(shares);
      this.reader = new Reader(this.connection.transport, resource, this.objects);
    }

    const addressable = [...this.objects.values()].filter((tracked) => {
      const read = readUnaddressable(resource, tracked.ref);
      if (read) settleAs(tracked, read);
      return !read;
    });
    const choose = scopeChooser(
      addressable.map(({ ref }) => ref),
      this.feeds,
      this.denials.keys,
    );
    for (const tracked of addressable) {
      const scope = choose(tracked.ref);
      if (scope === null) tracked.setUnwatched(null);
      const key = scope ? keyOfScope(scope) : "polled";
      const share = shares.get(key) ?? { scope, objects: [] };
      shares.set(key, share);
      share.objects.push(tracked);
    }

    this.stopFeedsExcept(shares);
    for (const [key, { scope }] of shares) {
      if (scope && !this.feeds.has(key)) this.feeds.set(key, this.startFeed(this.reader, scope));
    }
    return shares;
  }

  private startFeed(reader: Reader, scope: Scope): Feed {
    const feed: Feed = new Feed(this.connection.transport, {
      resource: reader.resource,
      scope,
      watchSeconds: this.connection.watchSeconds,
      longestPauseMs: 5_000,
      list: (signal) => reader.catchUp(scope, signal),
      onEvent: ({ type, object }) => {
        void this.see(refOf(object), { object: type === "DELETED" ? null : object, version: versionOf(object) });
      },
      onState: (failure) => this.feedChanged(reader, scope, failure),
      onLag: () => (feed.isBehind ? this.stale.add(feed) : this.stale.delete(feed)),
    });
    return feed;
  }

  private feedChanged(reader: Reader, scope: Scope, failure: Failure | null): void {
    if (failure?.code === 403 || failure?.code === 405) {
      this.deny(reader, scope);
      return;
    }
    // Only discovery can tell a kind that is gone, with all its objects, from one that has moved.
    if (failure?.code === 404) void this.connection.catalog.reload();
    if (!failure) this.denials.forget(scope);
    for (const tracked of reader.within(scope)) {
      tracked.setUnwatched(failure && failure.message);
      if (tracked.awaitsFirstRead || (!failure && tracked.isUnreadable)) this.catchUpSoon();
    }
  }

  private deny(reader: Reader, scope: Scope): void {
    const key = keyOfScope(scope);
    this.feeds.get(key)?.stop();
    this.feeds.delete(key);
    this.pollIsDue = true;
    this.catchUpSoon();
    void this.denials
      .hold(reader.resource, scope, () => reader.within(scope).length > 0)
      .then(() => this.catchUpSoon());
  }

  private stopFeedsExcept(kept: ReadonlyMap<string, Share>): void {
    for (const [key, feed] of this.feeds) {
      if (kept.has(key)) continue;
      feed.stop();
      this.feeds.delete(key);
    }
  }
}

/** With no version of the kind served, no object of it exists. Under another version, one may. */
export function readUnserved(kind: Kind, located: Exclude<Located, { kind: "served" }>): Read {
  if (located.kind === "failed") return located;
  const { alternatives } = located;
  return alternatives.length === 0 ? { kind: "missing" } : { kind: "failed", message: whyUnserved(kind, alternatives) };
}

function settleAs(tracked: TrackedObject, read: Read): void {
  if (read.kind !== "failed") tracked.see({ object: null, version: undefined, askedAt: tick() });
  tracked.setUnwatched(read.kind === "failed" ? read.message : null);
}
