import { expect, test } from "vitest";
import { summarise } from "./summary";

test.each([
  [{ path: "rules[0].resources[1]", class: "added", desired: "secrets" }, "secrets added to resources"],
  [{ path: "rules[0].verbs[2]", class: "removed", observed: "watch" }, "watch removed from verbs"],
  [
    { path: "rules[3]", class: "added", desired: { verbs: ["get", "list"], resources: ["pods"] } },
    "get/list on pods added to rules",
  ],
  [{ path: "spec.tolerations[0]", class: "added", desired: { key: "a" } }, "tolerations[0] added"],
])("a list's item is named by what it holds: %j", (field, summary) => {
  expect(summarise({ verdict: "update", fields: [{ ...field, triggers: true }], problems: [] })).toBe(summary);
});
