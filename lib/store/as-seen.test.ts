import { expect, test } from "vitest";
import { describeRival, unverifiedWarning, whyUnverified } from "../plan/types";
import { messageAsSeen, objectAsSeen, planAsSeen } from "./as-seen";

const viewerOf = (...sources) => ({ grants: [{ role: "viewer", sources }] });
const place = { cluster: "default", namespace: "shop" };
const seen = (holder, problem) => planAsSeen(holder, { problems: [problem] }, place).problems[0];

test.each([
  'The source "vault" already holds ConfigMap shop/a. Remove it from one of the two.',
  'No longer in its source. The source "vault" holds it now.',
])("a plan that was stored without codes names its rival only to those who may view it: %s", (message) => {
  const stored = { severity: "error", message };
  for (const insider of [{}, viewerOf("web", "vault")])
    expect(seen(insider, stored)).toEqual({ ...stored, code: "held-elsewhere", source: "vault" });
  expect(seen(viewerOf("web"), stored)).toEqual({
    severity: "error",
    code: "held-elsewhere",
    message: message.replace('The source "vault"', "Another source"),
  });
});

test("a plan that was stored without codes still says why it is unverified", () => {
  const problem = seen({}, { severity: "warning", message: "Not checked by the API server. It is down." });
  expect(problem).toEqual(unverifiedWarning({ cause: "outage", message: "It is down." }));
  expect(whyUnverified(problem)).toBe("It is down.");
});

test("any other problem gains no code", () => {
  const stored = { severity: "error", message: "spec.replicas: must be a number", path: "spec.replicas" };
  expect(seen(viewerOf("web"), stored)).toEqual(stored);
});

test("a rival stays hidden in a plan and its summary, however the sentence goes on", () => {
  const message = `${describeRival("vault")} got there first.`;
  const problems = [{ severity: "error", message, code: "held-elsewhere", source: "vault" }];
  const row = objectAsSeen(viewerOf("web"), { ...place, summary: message, plan: { problems } });
  expect(row.summary).toBe("Another source got there first.");
  expect(JSON.stringify(row)).not.toContain("vault");
});

test("a message loses only the names that its reader may not view", () => {
  const message = `${describeRival("web")} holds a. ${describeRival("vault")} holds b.`;
  expect(messageAsSeen(viewerOf("web"), message)).toBe('The source "web" holds a. Another source holds b.');
});
