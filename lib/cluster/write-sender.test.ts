import { expect, test } from "vitest";
import { failure, failureOfStatus } from "./reply";
import { answerOf } from "./write-sender";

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
