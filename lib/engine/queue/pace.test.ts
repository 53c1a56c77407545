import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { FREE_CHANGES, Pace, PERIOD_MS, STILL_MS } from "./pace";

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

/** A ConfigMap whose manifest has `a: "0"`, and in which every key but `quiet` triggers. */
function watched() {
  const entry = { id: "settings", wanted: { id: "settings" }, verdict: "in-sync" };
  const planned = [];
  let live = { metadata: {}, data: { a: "0", b: "0", quiet: "0" } };
  function plan() {
    const differing = Object.keys(live.data).filter((key) => key !== "quiet" && live.data[key] !== "0");
    entry.verdict = differing.length > 0 ? "update" : "in-sync";
    planned.push(live.data);
    pace.planned(entry.wanted, { fields: differing.map((key) => ({ path: `data.${key}`, triggers: true })) });
  }
  const pace = new Pace(plan);
  function write(data, status = {}) {
    const before = live;
    live = { ...live, status, data: { ...live.data, ...data } };
    const held = pace.hold(entry, { before, after: live });
    if (!held) plan();
    return held?.map(({ path }) => path) ?? null;
  }
  function stir(times, everyMs, dataAt) {
    for (let turn = 1; turn <= times; turn++) {
      write(dataAt(turn));
      vi.advanceTimersByTime(everyMs);
    }
  }
  return { entry, pace, planned, plan, write, stir };
}

test.each([
  ["ten times a second", 100, (turn) => ({ a: `${turn}` })],
  ["every ten seconds", 10_000, (turn) => ({ a: `${turn}` })],
  ["in and out of sync", 100, (turn) => ({ a: `${turn % 2}` })],
  ["beside a field that does not trigger", 100, (turn) => ({ a: `${turn}`, quiet: `${turn}` })],
  ["under a new name each time", 500, (turn) => ({ [`key-${turn}`]: "1" })],
])("a field that changes %s is planned about once a minute, and once more at rest", (_, everyMs, dataAt) => {
  const { planned, stir } = watched();
  const times = (10 * PERIOD_MS) / everyMs;
  stir(times, everyMs, dataAt);
  expect(planned.length).toBeGreaterThan(FREE_CHANGES + 8);
  expect(planned.length).toBeLessThan(FREE_CHANGES + 15);
  vi.advanceTimersByTime(Math.max(STILL_MS, 3 * everyMs));
  expect(planned.at(-1)).toMatchObject(dataAt(times));
});

test("an object that is deleted and created again and again is paced too", () => {
  const entry = { id: "settings", wanted: { id: "settings" }, verdict: "in-sync" };
  const planned = [];
  let exists = true;
  function plan() {
    planned.push((entry.verdict = exists ? "in-sync" : "create"));
    pace.planned(entry.wanted, { verdict: entry.verdict, fields: [] });
  }
  const pace = new Pace(plan);
  for (let turn = 0; turn < 401; turn++) {
    exists = !exists;
    if (!pace.hold(entry)) plan();
    vi.advanceTimersByTime(100);
  }
  vi.advanceTimersByTime(STILL_MS);
  expect(planned.length).toBeLessThan(FREE_CHANGES + 4);
  expect(planned.at(-1)).toBe("create");
});

test("another field of the same object is planned at once, but a change of status is not", () => {
  const { planned, stir, write } = watched();
  stir(50, 100, (turn) => ({ a: `${turn}` }));
  expect(write({}, { seen: 1 })).toEqual([]);
  expect(write({ b: "edited" })).toBeNull();
  expect(planned.at(-1)).toMatchObject({ a: "50", b: "edited" });
  expect(write({ a: "51" })).toEqual(["data.a"]);
});

test("a field that never triggers is not restless", () => {
  const { stir, write } = watched();
  write({ a: "edited" });
  stir(50, 100, (turn) => ({ quiet: `${turn}` }));
  expect(write({ quiet: "last" })).toBeNull();
});

test("a field that has been still for some minutes is an ordinary one again", () => {
  const { stir, write } = watched();
  stir(500, 100, (turn) => ({ a: `${turn}` }));
  vi.advanceTimersByTime(3 * PERIOD_MS);
  expect(write({ a: "edited" })).toBeNull();
});

test("a new manifest or rule starts the count anew, and loses no change that was held back", () => {
  const { entry, pace, planned, stir, write } = watched();
  stir(50, 100, (turn) => ({ a: `${turn}` }));
  entry.wanted = { id: "settings" };
  pace.planned(entry.wanted, { fields: [] });
  expect(planned.at(-1).a).toBe("50");
  expect(write({ a: "51" })).toBeNull();
});
