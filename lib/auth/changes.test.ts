import { setTimeout as sleep } from "node:timers/promises";
import { expect, onTestFinished, test } from "vitest";
import { eventStream } from "../api/handle";
import { ChangeFeed } from "../store/db/change-feed";
import { changesFor } from "./changes";

/** Streams whose token is the one source that they may view. `seen` is what each source holds. */
function setUp() {
  const [feed, closing] = [new ChangeFeed(), new AbortController()];
  onTestFinished(() => closing.abort());
  const [seen, reads] = [{ shop: 0, bank: 0 }, []];
  const auth = { recognise: async ({ token }) => ({ grants: [{ role: "viewer", sources: [token] }] }) };
  async function markOf({ grants: [{ sources }] }) {
    reads.push(sources[0]);
    return String(seen[sources[0]]);
  }
  const open = (token) => changesFor({ auth, feed, markOf }, { token }, AbortSignal.any([closing.signal]));
  return { feed, seen, reads, open };
}

test("a hundred streams cost one read for each distinct role, and hear only of what it shows", async () => {
  const { feed, seen, reads, open } = setUp();
  const streams = await Promise.all(Array.from({ length: 100 }, (_, n) => open(n % 2 ? "bank" : "shop")));
  const heard = streams.map((stream) => stream[Symbol.asyncIterator]().next());
  reads.length = 0;
  seen.shop += 1;
  feed.publish(["objects"]);
  for (const next of heard.filter((_, n) => n % 2 === 0)) expect((await next).value).toEqual({ topics: ["objects"] });
  expect(reads.sort()).toEqual(["bank", "shop"]);

  seen.bank += 1;
  feed.publish(["sources"]);
  expect((await heard[1]).value).toEqual({ topics: ["sources"] });
});

test("a client that does not read has no backlog kept for it, and misses nothing when it does", async () => {
  const { feed, seen, open } = setUp();
  const reader = eventStream(await open("shop"))
    .body.pipeThrough(new TextDecoderStream())
    .getReader();
  // Far enough apart that a client that read would get an event for each.
  for (let change = 0; change < 20; change++) {
    seen.shop += 1;
    feed.publish([change < 19 ? "objects" : "shares"]);
    await sleep(70);
  }
  await reader.read();
  let events = 1;
  while (!(await reader.read()).value.includes("shares")) events += 1;
  expect(events).toBeLessThan(6);
});
