import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { CLOSED_STATES, TRANSITIONS } from "./states";

const moves = Object.entries(TRANSITIONS).flatMap(([event, { from, to }]) =>
  from.map((state) => `${state} --> ${to}: ${event}`),
);

test("the architecture page draws every move, and no other", () => {
  const page = readFileSync(new URL("../../docs/develop/architecture.md", import.meta.url), "utf8");
  const [, diagram] = /```mermaid\s+stateDiagram-v2\n(.*?)```/s.exec(page);
  const drawn = diagram
    .split("\n")
    .filter((line) => line.includes("-->"))
    .flatMap((line) => {
      const [arrow, events] = line.trim().split(": ");
      return events?.split(", ").map((event) => `${arrow}: ${event}`) ?? [arrow];
    });
  expect(drawn.toSorted()).toEqual(["[*] --> pending", ...moves].toSorted());
});

test("nothing moves a closed reconciliation", () => {
  expect(moves.filter((move) => CLOSED_STATES.some((state) => move.startsWith(state)))).toEqual([]);
});
