import { createHash } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import type { Credentials } from "../api/credentials";
import { mayEverywhere } from "../model/may";
import { TOPICS, type Change, type Identity } from "../model/records";
import type { ChangeFeed, Topic } from "../store/db/change-feed";
import type { Auth } from "./auth";

const RECHECK_MS = 15_000;
/** After an event, a stream rests this long for each one that is open. However many there are, they then cost the same. */
const REST_MS = 5;
const LONGEST_REST_MS = 5000;

let openStreams = 0;

const latest = new WeakMap<ChangeFeed, { version: number; marks: Map<string, Promise<string>> }>();

interface Parts {
  auth: Auth;
  feed: ChangeFeed;
  /** Differs whenever what the caller sees of the topic does, which depends on their grants alone. */
  markOf: (caller: Identity, topic: Topic) => Promise<string>;
}

/**
 * The changes that these credentials may hear of. They are checked again before each one, and signing out and revoking
 * are themselves changes, to the audit log. So either ends the stream at once, on whichever replica holds it.
 */
export async function changesFor(
  { auth, feed, markOf }: Parts,
  credentials: Credentials,
  connection: AbortSignal,
): Promise<AsyncIterable<Change>> {
  const ended = new AbortController();
  const end = (): void => ended.abort();
  const changes = feed.follow(ended.signal);
  const caller = await auth.recognise(credentials).catch(() => null);

  async function recheck(): Promise<void> {
    const now = await auth.recognise(credentials).catch(() => null);
    if (!now || JSON.stringify(now.grants) !== JSON.stringify(caller?.grants)) end();
  }
  // Expiry is no change, and needs a clock.
  const timer = setInterval(() => void recheck(), RECHECK_MS).unref();
  openStreams += 1;
  ended.signal.addEventListener("abort", () => {
    clearInterval(timer);
    openStreams -= 1;
  });
  connection.addEventListener("abort", end);
  if (!caller || connection.aborted) end();

  const marks = new Map<Topic, string>();
  async function visible(changed: readonly Topic[]): Promise<Topic[]> {
    if (!caller || mayEverywhere(caller, "viewer")) return [...changed];
    const moved: Topic[] = [];
    for (const topic of changed) {
      const mark = await sharedMark(feed, [caller.grants, topic], () => markOf(caller, topic));
      if (mark !== marks.get(topic)) moved.push(topic);
      marks.set(topic, mark);
    }
    return moved;
  }
  await visible(TOPICS);

  return (async function* () {
    try {
      for await (const change of changes) {
        await recheck();
        const heard = ended.signal.aborted ? [] : await visible(change.topics);
        if (heard.length > 0) yield { topics: heard };
        await sleep(Math.min(openStreams * REST_MS, LONGEST_REST_MS), undefined, { ref: false });
      }
    } finally {
      end();
    }
  })();
}

/** A hash of what `read` gives. Streams that ask with the same key, and with no change in between, share one read. */
function sharedMark(feed: ChangeFeed, key: unknown, read: () => Promise<string>): Promise<string> {
  let known = latest.get(feed);
  if (known?.version !== feed.version) latest.set(feed, (known = { version: feed.version, marks: new Map() }));
  const { marks } = known;
  const name = JSON.stringify(key);
  const mark =
    marks.get(name) ??
    read().then(
      (text) => createHash("sha256").update(text).digest("base64"),
      (error: unknown) => {
        marks.delete(name);
        throw error;
      },
    );
  marks.set(name, mark);
  return mark;
}
