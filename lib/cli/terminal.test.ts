import { afterEach, expect, test, vi } from "vitest";
import { hasColour, withProgress } from "./terminal";

function runWith(streams, env = {}) {
  vi.stubGlobal("process", { ...process, ...streams, env });
}

afterEach(() => {
  vi.unstubAllGlobals();
  vi.useRealTimers();
  vi.restoreAllMocks();
});

test.each([
  [true, {}, true],
  [false, {}, false],
  [true, { NO_COLOR: "1" }, false],
  [true, { TERM: "dumb" }, false],
])("with a terminal %s and %o, colour is %s", (isTTY, env, expected) => {
  runWith({ stdout: { isTTY } }, env);
  expect(hasColour()).toBe(expected);
});

test("a log gets a line of progress now and then, and none while nothing moves", async () => {
  vi.useFakeTimers();
  runWith({ stderr: { isTTY: false } });
  const said = vi.spyOn(console, "error").mockReturnValue();
  let calls = 0;
  const work = withProgress(() => `${Math.min(++calls, 15)} done`, new Promise((done) => setTimeout(done, 60_000)));
  await vi.advanceTimersByTimeAsync(60_000);
  await work;
  expect(said.mock.calls).toEqual([["10 done"], ["15 done"]]);
});
