import { expect, test } from "vitest";
import { ChangeFeed } from "./change-feed";
import { TOPICS } from "./contract";

async function subscribed() {
  const story = { feed: new ChangeFeed(), client: new AbortController(), allowed: true };
  story.stream = story.feed.subscribe(async () => story.allowed, story.client.signal);
  expect((await story.stream.next()).value).toEqual({ topics: [...TOPICS] });
  return story;
}

test("merges what a slow client has not taken", async () => {
  const { feed, stream } = await subscribed();
  for (let i = 0; i < 1000; i++) feed.publish(["objects"]);
  feed.publish(["sources"]);
  expect((await stream.next()).value).toEqual({ topics: ["objects", "sources"] });

  const next = stream.next();
  feed.publish(["clusters"]);
  expect((await next).value).toEqual({ topics: ["clusters"] });
});

test.each([
  ["the client leaves", (story) => story.client.abort()],
  ["the server stops", (story) => story.feed.close()],
  ["the credentials stop being good", (story) => Object.assign(story, { allowed: false }).feed.publish(["objects"])],
])("ends when %s", async (_, happen) => {
  const story = await subscribed();
  const next = story.stream.next();
  happen(story);
  expect((await next).done).toBe(true);
});
