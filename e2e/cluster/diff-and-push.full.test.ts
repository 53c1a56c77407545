import { expect, onTestFinished, test } from "vitest";
import { createClient } from "../../lib/api/client";
import { spawnDriftgate, startServe } from "../support/driftgate";
import { configMap } from "../support/engine";
import { sharedCluster } from "../support/shared-cluster";
import { until } from "../support/until";

const { kubeconfig } = sharedCluster();

async function run(args, objects, env = {}) {
  const { child, exited, output } = spawnDriftgate([...args, "-f", "-"], env);
  child.stdin.end(JSON.stringify({ apiVersion: "v1", kind: "List", items: objects }));
  return { code: await exited, output: output() };
}

test("push waits for the approval, diff exits as kubectl does, and a preview changes nothing", async () => {
  const server = await startServe({ kubeconfig });
  onTestFinished(() => server.stop());
  const api = createClient({ url: server.url, token: server.token });
  const push = (args, objects) =>
    run(["push", "cli", ...args], objects, { DRIFTGATE_SERVER: server.url, DRIFTGATE_TOKEN: server.token });
  const diff = (objects, args = []) => run(["diff", ...args], objects, { KUBECONFIG: kubeconfig });
  const first = [configMap("cli-a", { text: "one\ntwo\n" }), configMap("cli-b", {})];
  const second = [configMap("cli-a", { text: "one\n\x1b[2Jthree\n" })];

  expect(await push([], first)).toMatchObject({ code: 2, output: expect.stringContaining("--create") });
  expect((await push(["--create", "-n", "default", "--wait", "--timeout", "1"], first)).code).toBe(3);
  const waiting = push(["--wait"], first);
  const { items } = await api("GET /reconciliations");
  await api("POST /reconciliations/approve", { body: { items: items.map(({ id, digest }) => ({ id, digest })) } });
  expect((await waiting).code).toBe(0);
  await until("both to be in sync", async () => (await api("GET /overview")).verdicts["in-sync"] === 2);

  const [same, changed] = await Promise.all([diff(first), diff(second)]);
  expect(same.code).toBe(0);
  expect(changed).toMatchObject({ code: 1, output: expect.stringContaining("+ \\u001b[2Jthree") });

  const preview = await push(["--preview"], second);
  expect(preview).toMatchObject({ code: 0, output: expect.stringContaining("1 update, 1 orphaned") });
  const page = await fetch(/http\S+/.exec(preview.output)[0], {
    headers: { authorization: `Bearer ${server.token}`, cookie: await cookieOf(server) },
  });
  expect(await page.text()).toContain("This is a preview");
  expect((await api("GET /overview")).verdicts["in-sync"]).toBe(2);
  expect((await api("GET /reconciliations", { query: { state: ["pending"] } })).items).toEqual([]);
});

async function cookieOf({ url, token }) {
  const headers = { "content-type": "application/json", origin: url };
  const response = await fetch(`${url}/api/v1/session`, { method: "POST", headers, body: JSON.stringify({ token }) });
  return response.headers.getSetCookie()[0].split(";")[0];
}
