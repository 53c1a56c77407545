import { once } from "node:events";
import { Agent, request } from "node:https";
import { connect } from "node:net";
import { text } from "node:stream/consumers";
import pino from "pino";
import { expect, onTestFinished, test, vi } from "vitest";
import { printJson } from "../manifest/json-text";
import { createAuthority, issueCertificate } from "./certificate-authority";
import { createListener, MAX_REVIEW_BYTES } from "./listener";
import { pathOf } from "./webhook-configuration";

const SECRET = "s".repeat(32);
const PATH = pathOf("shop", SECRET);
const ENVELOPE = { apiVersion: "admission.k8s.io/v1", kind: "AdmissionReview" };
const reviewOf = (object = {}) =>
  printJson({
    ...ENVELOPE,
    request: {
      uid: "u-1",
      operation: "CREATE",
      kind: { group: "", version: "v1", kind: "ConfigMap" },
      resource: { group: "", version: "v1", resource: "configmaps" },
      userInfo: { username: "operator" },
      object,
    },
  });

async function start(decide = async () => ({ allowed: true })) {
  const authority = await createAuthority();
  const [admit, logged] = [vi.fn(decide), []];
  const log = pino({ level: "debug" }, { write: (line) => logged.push(line) });
  const certificate = await issueCertificate(authority, ["127.0.0.1"]);
  const listener = createListener(certificate, { secret: SECRET, admission: { admit }, log });
  await once(listener.server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void listener.server.close().closeAllConnections());
  const { port } = listener.server.address();
  const agent = new Agent({ keepAlive: true, ca: authority.cert });

  async function send(body, { path = `${PATH}?timeout=5s`, method = "POST" } = {}) {
    const sent = request({ host: "127.0.0.1", port, path, method, agent }).end(body);
    const [response] = await once(sent, "response");
    return { status: response.statusCode, body: JSON.parse(await text(response)), reused: sent.reusedSocket };
  }
  return { listener, port, admit, logged, send };
}

test("a verdict goes back in the envelope, over a connection that is kept, and integers stay exact", async () => {
  const { send, admit, listener } = await start();
  expect((await send(reviewOf({ size: 9007199254740993n }))).body).toEqual({
    ...ENVELOPE,
    response: { uid: "u-1", allowed: true },
  });
  expect(admit).toHaveBeenCalledWith("shop", expect.objectContaining({ object: { size: 9007199254740993n } }));

  admit.mockResolvedValue({ allowed: false, message: "Held", warnings: ["Mind"] });
  const refusal = await send(reviewOf());
  expect(refusal).toMatchObject({ status: 200, reused: true });
  expect(refusal.body.response).toEqual({
    uid: "u-1",
    allowed: false,
    status: { code: 403, message: "Held" },
    warnings: ["Mind"],
  });
  const metrics = await listener.metrics.metrics();
  expect(metrics).toContain('driftgate_gate_requests_total{outcome="refused"} 1');
  expect(metrics).toContain("driftgate_gate_duration_seconds_count 2");
});

test("only a gate's own path reaches it", async () => {
  const { send, admit } = await start();
  const otherGate = PATH.replace("/shop/", "/bank/");
  for (const path of ["/", "/admit/shop", "/admit/shop/", PATH.slice(0, -1), `${PATH}/`, otherGate])
    expect((await send(reviewOf(), { path })).status, path).toBe(404);
  expect(admit).not.toHaveBeenCalled();
});

test("what is not a review gets no verdict, and is neither quoted nor logged", async () => {
  const { send, admit, logged } = await start();
  const answers = [
    await send('{"password": hunter2}'),
    await send(reviewOf().replace("k8s.io/v1", "k8s.io/hunter2")),
    await send(`${"[".repeat(100_000)}1234567890123456${"]".repeat(100_000)}`),
    await send(reviewOf({ padding: "x".repeat(MAX_REVIEW_BYTES) })),
    await send(undefined, { method: "GET" }),
  ];
  expect(answers.map(({ status }) => status)).toEqual([400, 400, 400, 413, 405]);
  expect(JSON.stringify([answers, logged])).not.toContain("hunter2");
  expect(admit).not.toHaveBeenCalled();
  expect((await send(reviewOf())).status).toBe(200);
});

test("a failure to decide is a 500, not a verdict, and its log line holds no path", async () => {
  const { send, logged } = await start(() => Promise.reject(new Error("The disk is full")));
  const { status, body } = await send(reviewOf());
  expect([status, body.response]).toEqual([500, undefined]);
  expect(logged.join()).toContain("The disk is full");
  expect(logged.join()).not.toContain(PATH.split("/").at(-1));
});

test("stopping answers the call in flight, and outlasts a connection that never speaks", async () => {
  let decide;
  const { send, admit, listener, port } = await start(() => new Promise((resolve) => (decide = resolve)));
  const silent = connect(port, "127.0.0.1");
  const answer = send(reviewOf());
  await vi.waitFor(() => expect(admit).toHaveBeenCalled(), 20_000);

  vi.useFakeTimers({ toFake: ["setTimeout"] });
  onTestFinished(() => void vi.useRealTimers());
  const closed = listener.close();
  decide({ allowed: true });
  expect((await answer).body.response.allowed).toBe(true);
  vi.runAllTimers();
  await Promise.all([closed, once(silent, "close")]);
});
