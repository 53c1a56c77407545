import { expect, test } from "vitest";
import { answerOf } from "./answer";
import { failure, failureOfStatus } from "./reply";

const status = (code, message) => failureOfStatus({ kind: "Status", code, message });

test.each([
  [status(500, 'admission webhook "a.example.com" denied the request: no'), "refused"],
  [status(404, 'admission webhook "a.example.com" denied the request: no such team'), "refused"],
  [status(500, "etcdserver: request is too large"), "refused"],
  [status(400, 'admission webhook "a.example.com" does not support dry run'), "outage"],
  [status(500, 'failed calling webhook "a.example.com": json: cannot unmarshal string'), "outage"],
  [status(500, "etcdserver: leader changed"), "outage"],
  [status(429, "too many requests"), "outage"],
  [status(403, "forbidden, and rights cannot be checked"), "outage"],
  [failure("a proxy's page", 400), "outage"],
  [failure("404 page not found", 404), "prerequisite"],
])("classes $code $message", async (failed, expected) => {
  const answer = await answerOf(failed, "create", async () => "unknown");
  expect(answer.doubt?.cause ?? answer.kind).toBe(expected);
});

const overQuota = (requested) =>
  `pods "a" is forbidden: exceeded quota: q, requested: ${requested}, used: cpu=1,pods=1, limited: cpu=1,pods=1`;

test.each([
  [overQuota("cpu=1000m,pods=1"), "in-use"],
  [overQuota("cpu=1001m,pods=1"), "exceeded"],
  ["exceeded quota", "exceeded"],
  ['pods "a" is forbidden: failed quota: q: must specify cpu', undefined],
])("reads what a refusal says of a quota: %s", async (message, expected) => {
  const answer = await answerOf(status(403, message), "create", async () => "held");
  expect([answer.kind, answer.quota]).toEqual(["refused", expected]);
});

test("leaves the quoted object out of the cause of a patch that does not decode", async () => {
  const causes = [{ field: "patch", message: 'Invalid value: "{\\"spec\\":{}}": unknown field "spec.x"' }];
  const failed = failureOfStatus({ kind: "Status", code: 422, message: "Invalid", details: { causes } });
  const answer = await answerOf(failed, "patch", async () => "held");
  expect(answer.causes).toEqual([{ field: "patch", message: 'unknown field "spec.x"' }]);
});
