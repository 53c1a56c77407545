import { afterAll, beforeAll, expect, test } from "vitest";
import { startServe } from "../support/driftgate";
import { configMap } from "../support/engine";
import { answerTo, HEAP_CAP, OVERSIZED, SOURCE, startUpload } from "../support/oversized";
import { openEvents } from "../support/session";
import { sharedCluster } from "../support/shared-cluster";

const MIB = 2 ** 20;
const cluster = sharedCluster();
let server, revisionId;

beforeAll(async () => {
  server = await startServe({ kubeconfig: cluster.kubeconfig, env: HEAP_CAP });
  ({ revisionId } = await server.api.push(SOURCE, [configMap("kept", {})], { namespace: await cluster.namespace() }));
});
afterAll(() => server?.stop());

async function expectUnharmed() {
  expect(await server.api.get(`/sources/${SOURCE}`)).toMatchObject({ revisionId });
}

async function metric(name) {
  const response = await fetch(`${server.url}/metrics`, { headers: { authorization: `Bearer ${server.token}` } });
  return Number(new RegExp(`^${name} (.*)`, "m").exec(await response.text())[1]);
}

test("1 GiB of aborted uploads is not kept", async () => {
  const [before, part] = [await metric("process_resident_memory_bytes"), Buffer.alloc(64 * MIB, "#")];
  for (let n = 0; n < 16; n++) {
    const upload = startUpload(server, `PUT /sources/${SOURCE}/manifests`);
    await new Promise((sent) => upload.write(part, sent));
    upload.destroy();
  }
  expect((await metric("process_resident_memory_bytes")) - before).toBeLessThan(400 * MIB);
  await expectUnharmed();
});

test("a hundred event streams all hear of a change", async () => {
  const headers = { authorization: `Bearer ${server.token}` };
  const streams = await Promise.all(Array.from({ length: 100 }, () => openEvents(server, headers)));
  for (const { topics, ended } of streams) void (topics.clear(), ended.catch(() => undefined));
  await server.api.call("PUT", "/sources/other", { type: "push" });
  await Promise.all(streams.map(({ heard }) => heard("sources")));
  await expectUnharmed();
});

test.each(Object.keys(OVERSIZED))("under a memory cap, the server refuses: %s", async (name) => {
  const [route, body, refusal] = OVERSIZED[name];
  const { status, detail } = await answerTo(server, route, body());
  expect(detail).toMatch(refusal);
  expect([400, 413]).toContain(status);
  await expectUnharmed();
});
