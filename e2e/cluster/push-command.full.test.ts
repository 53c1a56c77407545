import { execFileSync } from "node:child_process";
import { join, relative } from "node:path";
import { afterAll, beforeAll, beforeEach, expect, onTestFinished, test } from "vitest";
import { folderOf, startCommand } from "../support/command";
import { startServe } from "../support/driftgate";
import { configMap, inNamespace } from "../support/engine";
import { secret } from "../support/review-api";
import { sharedCluster } from "../support/shared-cluster";
import { startTeam } from "../support/team";
import { until } from "../support/until";

const { kubeconfig, admin, restrictedUser, namespace: newNamespace } = sharedCluster();
const policies = [{ name: "two-people", match: { kinds: ["ServiceAccount"] }, approvals: 2 }];
let server, api, name;
beforeAll(async () => {
  server = await startTeam({ kubeconfig, config: { policies } });
  api = server.api;
});
afterAll(() => server?.stop());
beforeEach(async () => {
  name = await newNamespace();
  await api.call("PUT", `/sources/${name}`, { type: "push", namespace: name, prune: true });
});

const start = (args, objects?, env = {}) =>
  startCommand(
    ["push", name, ...args],
    { DRIFTGATE_SERVER: server.url, DRIFTGATE_TOKEN: server.token, ...env },
    objects,
  );
const push = (...args: Parameters<typeof start>) => start(...args).result;
const preview = async (objects, env?) => JSON.parse((await push(["--preview", "-ojson"], objects, env)).stdout);
const ended = (code, text) => ({ code, stderr: expect.stringContaining(text) });
const one = [configMap("a", { colour: "red" })];

async function startWaiting(objects, env?) {
  const running = start(["--wait"], objects, env);
  await until("the push", () => running.printed.stderr.includes("Changes:"));
  return running;
}

test("makes a source only when asked, and prints only the link on stdout", async () => {
  await api.call("DELETE", `/sources/${name}`);
  expect(await push([], one)).toMatchObject(ended(2, "--create"));
  const { code, stdout } = await push(["--create", "-n", name], one);
  expect([code, stdout]).toEqual([0, `${server.url}/revisions/${(await api.get(`/sources/${name}`)).revisionId}\n`]);
});

test("sends the commit and each object's file, which the server's errors name too", async () => {
  const folder = folderOf({ "ok/é.yaml": one[0], "twin.yaml": inNamespace(name, one[0]) });
  const git = (...args) => execFileSync("git", args, { cwd: folder, encoding: "utf8" }).trim();
  git("init", "-q");
  git("-c", "user.name=Zoë", "-c", "user.email=z@example.com", "commit", "--allow-empty", "-m", "Paint & dry #1");
  await push(["-f", join(folder, "ok"), "--commit", "HEAD"], undefined, { GIT_DIR: join(folder, ".git") });

  const object = await api.object({ source: name });
  expect(object.file).toBe(relative(".", join(folder, "ok/é.yaml")));
  expect((await api.get(`/revisions/${object.revisionId}`)).origin).toEqual({
    type: "push",
    commit: { hash: git("rev-parse", "HEAD"), author: "Zoë", subject: "Paint & dry #1" },
  });
  expect(await push(["-Rf", folder])).toMatchObject(ended(2, "twin.yaml, document 1, line 1"));
});

test("the revision and the preview say that a pushed file seems to lack a ---", async () => {
  const yaml = (own) => `apiVersion: v1\nkind: ConfigMap\nmetadata: {name: ${own}}\n`;
  const args = ["-f", folderOf({ "all.yaml": yaml("a") + yaml("b") })];
  const flags = [{ kind: "run-together", message: expect.stringContaining("only ConfigMap b is read") }];
  expect(JSON.parse((await push([...args, "--preview", "-ojson"])).stdout).flags).toEqual(flags);
  await push(args);
  expect((await api.get(`/revisions/${(await api.object({ source: name })).revisionId}`)).flags).toEqual(flags);
});

test("--wait exits by the outcome", async () => {
  const guarded = await push(
    ["--wait", "--timeout", "1"],
    [{ apiVersion: "v1", kind: "ServiceAccount", metadata: { name: "guarded" } }],
  );
  expect(guarded).toMatchObject(ended(3, "1 pending (0 of 2"));
  expect(await push(["--wait"], [configMap("bad", { "bad key": "" })])).toMatchObject(ended(2, "/bad is invalid"));

  const replaced = await startWaiting([configMap("b", {})]);
  const rejected = await startWaiting(one);
  const { id, digest } = await api.reconciliation({ source: name, name: "a" });
  await api.call("POST", `/reconciliations/${id}/reject`, { digest, comment: "Not red" });
  expect((await replaced.result).code).toBe(4);
  expect(await rejected.result).toMatchObject(ended(1, "/a: rejected"));
});

test("--wait outlasts a restart, and exits with 0 once applied and 1 if a write fails", async () => {
  const rules = [{ apiGroups: [""], resources: ["configmaps"], verbs: ["get", "list", "watch", "create"] }];
  const options = { kubeconfig: (await restrictedUser(rules)).kubeconfig, dataDir: folderOf({}) };
  let own = await startServe(options);
  onTestFinished(() => own.stop());
  const { url, token } = own;
  const env = { DRIFTGATE_SERVER: url, DRIFTGATE_TOKEN: token };
  await own.api.call("PUT", `/sources/${name}`, { type: "push", namespace: name });

  const applied = await startWaiting(one, env);
  await own.stop();
  own = await startServe({ ...options, port: Number(new URL(url).port), token });
  await own.api.approve(await own.api.reconciliation({ name: "a" }));
  expect((await applied.result).code).toBe(0);

  const failed = await startWaiting([configMap("a", { colour: "blue" })], env);
  await own.api.approve(await own.api.reconciliation({ name: "a" }));
  expect(await failed.result).toMatchObject(ended(1, "/a: failed"));
});

test("a preview knows the source's history, changes nothing, and goes with its source", async () => {
  await push([], [...one, configMap("b", {})]);
  for (const each of ["a", "b"]) await api.approve(await api.reconciliation({ source: name, name: each }));
  const before = await api.get(`/sources/${name}`);

  const { code, stdout } = await push(["--preview", "-o", "markdown"], [configMap("c", {})]);
  expect(code).toBe(0);
  expect(stdout).toContain("cannot be approved");
  expect(stdout).toContain("deletes 2 of");
  const [, id] = /\[Open the preview\]\(<.*\/previews\/(.+)>\)/.exec(stdout);
  expect((await api.get(`/previews/${id}`)).counts).toMatchObject({ create: 1, delete: 2 });
  expect(await api.get(`/sources/${name}`)).toEqual(before);

  await api.call("DELETE", `/sources/${name}`);
  expect((await api.request("GET", `/previews/${id}`)).status).toBe(404);
});

test("a preview minds the claims of other sources, in their order", async () => {
  await push([], [configMap("ours", {})]);
  await api.push(`${name}-rival`, [configMap("ours", {}), configMap("theirs", {})], { namespace: name });
  const result = await push(["--preview"], [configMap("ours", { a: "b" }), configMap("theirs", {})]);
  expect(result).toMatchObject(ended(2, "1 create, 1 invalid"));
  expect(result.stderr).toContain(`/theirs is invalid: The source "${name}-rival" already holds`);
});

test("a viewer may read a preview but make none, and only a submitter learns if a Secret matches", async () => {
  await admin.create(inNamespace(name, secret("right-guess")));
  const [viewer, approver, submitter] = await Promise.all(
    ["viewer", "approver", "submitter"].map((role) => server.person(role, [`${role}s`])),
  );
  const as = ({ token }) => ({ DRIFTGATE_TOKEN: token });
  expect((await push(["--preview"], one, as(viewer))).code).toBe(2);
  expect((await preview([secret("right-guess")], as(submitter))).counts["in-sync"]).toBe(1);

  const right = await preview([secret("right-guess")], as(approver));
  const wrong = await preview([secret("wrong-guess")], as(approver));
  expect(right).toMatchObject({ counts: { skipped: 1, "in-sync": 0 }, flags: [] });
  expect(wrong.objects).toEqual(right.objects);
  expect((await viewer.api.get(`/previews/${right.id}`)).objects).toEqual(right.objects);
});
