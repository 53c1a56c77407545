import { createHmac } from "node:crypto";
import { expect, test } from "vitest";
import { isGenuine } from "./webhook";

const body = Buffer.from("{}");
const SECRET = `whsec_${btoa("a key")}`;
const hub = (secret) => `sha256=${createHmac("sha256", secret).update(body).digest("hex")}`;

function standard({ key = "a key", age = 0, id = "1" } = {}) {
  const timestamp = String(Math.floor(Date.now() / 1000) - age);
  const signature = createHmac("sha256", key).update(`${id}.${timestamp}.${body}`).digest("base64");
  return { "webhook-id": "1", "webhook-timestamp": timestamp, "webhook-signature": `v1,b2xk v1,${signature}` };
}

test.each([
  [true, "GitHub's signature", { "x-hub-signature-256": hub(SECRET) }],
  [true, "Bitbucket's signature", { "x-hub-signature": hub(SECRET) }],
  [true, "GitLab's token", { "x-gitlab-token": SECRET }],
  [true, "GitLab's signature", standard()],
  [true, "GitLab's signature beside an older token", { ...standard(), "x-gitlab-token": "old" }],
  [false, "another's signature", { "x-hub-signature-256": hub("other") }],
  [false, "another token", { "x-gitlab-token": "other" }],
  [false, "another signing token", standard({ key: "other" })],
  [false, "the signature of another delivery", standard({ id: "2" })],
  [false, "a replay", standard({ age: 600 })],
  [false, "a time to come", standard({ age: -600 })],
  [false, "no proof", {}],
])("it is %s that a delivery is genuine with %s", (genuine, _what, headers) => {
  expect(isGenuine({ body, headers: new Headers(headers) }, SECRET)).toBe(genuine);
});
