import { createHash } from "node:crypto";
import type { ChangeFeed } from "../store/change-feed";

const latest = new WeakMap<ChangeFeed, { version: number; marks: Map<string, Promise<string>> }>();

/** A hash of what `read` gives. Streams that ask with the same key, and with no change in between, share one read. */
export function sharedMark(feed: ChangeFeed, key: unknown, read: () => Promise<string>): Promise<string> {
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
