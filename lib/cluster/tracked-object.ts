import type { KubeObject, ObjectRef } from "../manifest/identity";
import { equal, isObject, listAt } from "../manifest/json";
import { parseJson, printJson } from "../manifest/json-text";
import { remembering } from "../manifest/remembering";
import type { ReadListener } from "./cluster";
import type { Read } from "./resource";
import { isLater } from "./read";
import type { StaleParts } from "./staleness";

/** What the server said of an object at one moment. */
export interface Sighting {
  object: KubeObject | null;
  /** The resourceVersion at which this held. A 404 has none. */
  version: string | undefined;
  /** The `tick()` at which the request left. A watch event has none, as it may lag by any amount. */
  askedAt?: number;
}

let clock = 0;

const LONGEST_SHARED = 8000;
const MOST_SHARED = 1000;

const sharedCopyOf = remembering(MOST_SHARED, parseJson);

/** Orders requests and answers within this process. */
export function tick(): number {
  return ++clock;
}

/** The newest that is known of one object, from lists, watches, reads and writes that may arrive in any order. */
export class TrackedObject {
  readonly listeners = new Set<ReadListener>();
  private known: (Sighting & { receivedAt: number }) | undefined;
  /** Why the last attempt to read it failed. */
  private unreadable: string | null = null;
  /** Why its watch is down. A read that succeeds does not mend that. */
  private unwatched: string | null = null;
  /** When the latest request that was answered left, or 0. */
  private readAt = 0;
  private shown: Read | undefined;
  private readonly waiting: ((read: Read) => void)[] = [];

  /** It keeps itself in `stale` for as long as it was read once and cannot be kept current. */
  constructor(
    readonly ref: ObjectRef,
    private readonly stale?: StaleParts,
  ) {}

  get awaitsFirstRead(): boolean {
    return this.latest() === undefined;
  }

  get isUnreadable(): boolean {
    return this.unreadable !== null;
  }

  get isUnwatched(): boolean {
    return this.unwatched !== null;
  }

  wasReadAfter(moment: number): boolean {
    return this.readAt > moment;
  }

  current(): Promise<Read> {
    return this.shown ? Promise.resolve(this.shown) : new Promise((resolve) => this.waiting.push(resolve));
  }

  /** Keeps the newer of the sighting and what is known. False if that cannot be told, and a new read must decide. */
  see(sighting: Sighting): boolean {
    const order = this.orderOf(sighting);
    if (order === "unknown") return false;
    if (order === "newer") {
      // An unchanged object stays the same value, so that callers who hold it do not hold a second copy.
      const { object } = this.known && equal(sighting.object, this.known.object) ? this.known : sighting;
      if (object && object === sighting.object) shareFields(object);
      this.known = { object, version: sighting.version, receivedAt: tick() };
    }
    if (sighting.askedAt !== undefined) {
      this.readAt = Math.max(this.readAt, sighting.askedAt);
      this.unreadable = null;
    }
    this.show();
    return true;
  }

  failRead(message: string): void {
    this.unreadable = message;
    this.show();
  }

  setUnwatched(message: string | null): void {
    this.unwatched = message;
    this.show();
  }

  private orderOf({ object, version, askedAt = 0 }: Sighting): "newer" | "older" | "unknown" {
    // What was asked for after the last answer came is newer whatever its version, as after a restore of etcd.
    if (!this.known || askedAt > this.known.receivedAt) return "newer";
    const later = isLater(version, this.known.version);
    if (later !== null) return later ? "newer" : "older";
    return equal(object, this.known.object) ? "older" : "unknown";
  }

  private show(): void {
    const read = this.latest();
    if (!read || equal(read, this.shown)) return;
    const before = this.shown;
    this.shown = read;
    if (read.kind === "failed" && this.readAt > 0 && this.listeners.size > 0) this.stale?.add(this);
    else this.stale?.delete(this);
    for (const resolve of this.waiting.splice(0)) resolve(read);
    for (const listener of [...this.listeners]) listener(before, read);
  }

  private latest(): Read | undefined {
    const message = this.unwatched ?? this.unreadable;
    if (message !== null) return { kind: "failed", message };
    if (this.readAt === 0) return undefined;
    return this.known?.object ? { kind: "found", object: this.known.object } : { kind: "missing" };
  }
}

/**
 * Swaps each `fieldsV1` for an equal one that other objects hold. They are about half of an object's memory, and alike
 * for all that come from one template. Nothing may change them afterwards.
 */
export function shareFields(object: KubeObject): void {
  for (const entry of listAt(object.metadata, "managedFields")) {
    if (!isObject(entry) || !isObject(entry.fieldsV1)) continue;
    const text = printJson(entry.fieldsV1);
    if (text.length <= LONGEST_SHARED) entry.fieldsV1 = sharedCopyOf(text);
  }
}
