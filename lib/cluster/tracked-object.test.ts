import { expect, test } from "vitest";
import { tick, TrackedObject } from "./tracked-object";

const at = (version) => ({ object: { metadata: { resourceVersion: version } }, version });
const NOT_FOUND = { object: null, version: undefined };
const versionIn = async (tracked) => (await tracked.current()).object?.metadata.resourceVersion ?? "missing";

function readAs(sighting) {
  const tracked = new TrackedObject({ apiVersion: "v1", kind: "ConfigMap", namespace: "shop", name: "web" });
  tracked.see({ ...sighting, askedAt: tick() });
  return tracked;
}

test("a watch that lags does not undo a read", async () => {
  const tracked = readAs(at("10"));
  tracked.see(at("9"));
  tracked.see({ object: null, version: "8" });
  expect(await versionIn(tracked)).toBe("10");
});

test("a slow list does not undo a write, nor lose an object made meanwhile", async () => {
  const listAskedAt = tick();
  const tracked = readAs(at("10"));
  tracked.see({ ...at("7"), askedAt: listAskedAt });
  tracked.see({ object: null, version: "9", askedAt: listAskedAt });
  expect(await versionIn(tracked)).toBe("10");
});

test("an event after a 404 is left for another read to decide", async () => {
  const tracked = readAs(NOT_FOUND);
  expect(tracked.see(at("11"))).toBe(false);
  expect(await versionIn(tracked)).toBe("missing");
});

test("so is a 404 that crossed an event", async () => {
  const tracked = readAs(at("10"));
  const askedAt = tick();
  tracked.see(at("12"));
  expect(tracked.see({ ...NOT_FOUND, askedAt })).toBe(false);
  expect(await versionIn(tracked)).toBe("12");
});

test("a later read wins with a lower version, as after a restore of etcd", async () => {
  const tracked = readAs(at("10"));
  tracked.see({ ...at("3"), askedAt: tick() });
  expect(await versionIn(tracked)).toBe("3");
});

test("a read does not hide that the watch is down", async () => {
  const tracked = readAs(at("10"));
  tracked.setUnwatched("connection refused");
  tracked.see({ ...at("11"), askedAt: tick() });
  expect(await tracked.current()).toEqual({ kind: "failed", message: "connection refused" });
  tracked.setUnwatched(null);
  expect(await versionIn(tracked)).toBe("11");
});
