import { expect, test } from "vitest";
import { VERDICTS } from "../plan/types";
import { countVerdicts } from "./count-objects";

const row = (name, verdict, state) => ({
  object: { apiVersion: "v1", kind: "ConfigMap", namespace: "shop", name },
  verdict,
  state,
});

function counted(now, ...reconciliations) {
  const counts = Object.fromEntries(VERDICTS.map((verdict) => [verdict, now[verdict] ?? 0]));
  return Object.fromEntries(countVerdicts({ counts, reconciliations }).filter(([, count]) => count !== 0));
}

test("an object that was deleted again and again is one delete", () => {
  const deleted = row("old", "delete", "applied");
  expect(counted({ "in-sync": 2 }, deleted, deleted, deleted)).toEqual({ delete: 1, "in-sync": 2 });
  const back = row("old", "delete", "pending");
  expect(counted({ "in-sync": 2, delete: 1 }, deleted, back)).toEqual({ delete: 1, "in-sync": 2 });
});

test("an object counts by what is still asked for, or else by what the revision first did", () => {
  const created = row("web", "create", "applied");
  expect(counted({ "in-sync": 1, update: 1 }, created, row("web", "update", "pending"))).toEqual({
    update: 1,
    "in-sync": 1,
  });
  expect(counted({ "in-sync": 2 }, created, row("web", "update", "applied"))).toEqual({ create: 1, "in-sync": 1 });
});
