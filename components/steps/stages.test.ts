import { expect, test } from "vitest";
import { isWorthShowing, stagesOf, stepsToExplain } from "./stages";

const step = (id, kind, state, rest = {}) => ({
  ...{ id, kind, state, title: id, object: null, message: null, reconciliationIds: [id], actions: [] },
  ...rest,
});
const hook = (name, state) => step(name, "hook", state, { title: "Run the PreSync hook", object: { name } });

test("the hooks of one event are one stage, which stands as the first that is not over", () => {
  expect(stagesOf([hook("a", "done"), hook("b", "failed"), hook("c", "upcoming")])).toMatchObject([
    { title: "Run the PreSync hooks", state: "failed", detail: "1/3" },
  ]);
});

test("a plain change has no timeline until it is under way", () => {
  const plain = (state, ...more) => [step("write-0", "write", state), ...more, step("health", "health", "upcoming")];
  expect(isWorthShowing({ steps: [] })).toBe(false);
  expect(isWorthShowing({ steps: plain("waiting") })).toBe(false);
  expect(isWorthShowing({ steps: plain("running") })).toBe(true);
  expect(isWorthShowing({ steps: plain("waiting", step("record", "record", "upcoming")) })).toBe(true);
});

test("a hook that awaits review is explained only once it holds up approved changes", () => {
  const steps = [hook("migrate", "waiting"), step("write-0", "write", "upcoming")];
  expect(stepsToExplain({ steps, stoppedAt: null, current: true })).toEqual([]);
  expect(stepsToExplain({ steps, stoppedAt: steps[0], current: true })).toEqual([steps[0]]);
});
