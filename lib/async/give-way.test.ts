import { setImmediate } from "node:timers/promises";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { giveWay, inOwnSlice, mapInSlices, takePrecedence } from "./give-way";

let now = 0;
beforeEach(() => {
  now += 1000;
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
  vi.spyOn(performance, "now").mockImplementation(() => now);
});
afterEach(() => void vi.useRealTimers());

test("long work waits for a request that takes several turns", async () => {
  const steps = [];
  const end = takePrecedence();
  const work = giveWay().then(() => steps.push("work"));
  for (let turn = 0; turn < 5; turn++) await setImmediate();
  steps.push("answer");
  end();
  await work;
  expect(steps).toEqual(["answer", "work"]);
});

test("long work goes on while a request is never answered", async () => {
  const end = takePrecedence();
  const work = giveWay();
  now += 60;
  await work;
  expect(giveWay()).toBeUndefined();
  end();
});

test("others run between two long steps", async () => {
  const steps = [];
  const step = () => {
    now += 30;
    steps.push("step");
    void setImmediate().then(() => steps.push("other"));
  };
  await Promise.all([inOwnSlice(step), inOwnSlice(step)]);
  expect(steps).toEqual(["step", "other", "step"]);
});

test("a long loop pauses when its slice is over, and keeps its order", async () => {
  const steps = [];
  await giveWay();
  void setImmediate().then(() => steps.push("other"));
  const doubled = await mapInSlices([1, 2, 3], (n) => ((now += 6), steps.push(n), 2 * n));
  expect([doubled, steps]).toEqual([
    [2, 4, 6],
    [1, 2, "other", 3],
  ]);
});
