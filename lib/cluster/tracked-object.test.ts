import { expect, test } from "vitest";
import { shareFields, tick, TrackedObject } from "./tracked-object";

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

const objectWith = (fields) =>
  JSON.parse(`{"metadata": {"name": "a", "managedFields": [{"manager": "helm", "fieldsV1": ${fields}}, {}, null]}}`);
const fieldsOf = (object) => object.metadata.managedFields[0].fieldsV1;

test("objects that are owned alike hold one copy of their fields, and no object's value changes", () => {
  const texts = ['{"f:data": {"f:a": {}}}', '{"f:data": {"f:a": {}}}', '{"f:data": {"__proto__": {}}}'];
  const objects = texts.map(objectWith);
  objects.forEach(shareFields);
  expect(fieldsOf(objects[0])).toBe(fieldsOf(objects[1]));
  expect(JSON.stringify(objects)).toBe(JSON.stringify(texts.map(objectWith)));
});

test("fields that are very long are not kept for others", () => {
  const objects = [0, 1].map(() => objectWith(`{"f:${"a".repeat(10_000)}": {}}`));
  objects.forEach(shareFields);
  expect(fieldsOf(objects[0])).not.toBe(fieldsOf(objects[1]));
});
