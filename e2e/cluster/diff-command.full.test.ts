import { once } from "node:events";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { beforeEach, expect, test } from "vitest";
import { trialSchema } from "../../lib/model/records";
import { freePort } from "../../lib/sandbox/control-plane";
import { folderOf, startCommand } from "../support/command";
import { configMap, inNamespace } from "../support/engine";
import { pathWithRenderers } from "../support/programs";
import { secret } from "../support/review-api";
import { sharedCluster } from "../support/shared-cluster";

const { kubeconfig, admin, audit, namespace: newNamespace } = sharedCluster();
let namespace;
beforeEach(async () => void (namespace = await newNamespace()));

const start = (args, objects?, env = {}) =>
  startCommand(["diff", "-n", namespace, ...args], { KUBECONFIG: kubeconfig, ...env }, objects);
const diff = (...args: Parameters<typeof start>) => start(...args).result;
const namesIn = ({ stdout }) =>
  JSON.parse(stdout)
    .objects.map(({ name }) => name)
    .sort();
const failure = (text) => ({ code: 2, stdout: "", stderr: expect.stringContaining(text) });

test("reads folders, repeated files, stdin and kustomizations", async () => {
  const folder = folderOf({
    "a.yaml": configMap("a", {}),
    "inner/b.json": configMap("b", {}),
    "overlay/Kustomization": { namePrefix: "built-", resources: ["c.txt"] },
    "overlay/c.txt": configMap("c", {}),
  });
  const results = await Promise.all([
    diff(["-ojson", "-f", folder]),
    diff(["-ojson", "-Rf", folder]),
    diff(["-ojson", "-f", join(folder, "a.yaml"), "-f", folder], [configMap("piped", {})]),
    diff(["-ojson", "-k", join(folder, "overlay")], undefined, { PATH: await pathWithRenderers() }),
  ]);
  expect(results.map(namesIn)).toEqual([["a"], ["a", "b"], ["a", "piped"], ["built-c"]]);
});

test("-n is only for objects that name none, and a new object is printed once", async () => {
  const other = await newNamespace();
  const { code, stdout } = await diff(
    [],
    [configMap("a", { key: "only-once" }), inNamespace(other, configMap("b", {}))],
  );
  expect(code).toBe(1);
  for (const name of [`${namespace}/a`, `${other}/b`]) expect(stdout).toContain(`create ConfigMap ${name}`);
  expect(stdout.split("only-once")).toHaveLength(2);
});

test("takes kubectl's lists, selectors and impersonation", async () => {
  const labelled = { ...configMap("a", {}), metadata: { name: "a", labels: { tier: "web" } } };
  const folder = folderOf({ "a.json": labelled, "b.json": configMap("b", {}) });
  const files = `-f=${folder}/a.json,${folder}/b*`;
  const [both, one, none, stranger, master] = await Promise.all(
    [
      [],
      ["-l", "tier in (web)"],
      ["-l=tier=db"],
      ["--as", "stranger"],
      ["--as=stranger", "--as-group", "system:masters"],
    ].map((args) => diff(["-o=json", files, ...args])),
  );
  expect([both, one, master].map(namesIn)).toEqual([["a", "b"], ["a"], ["a", "b"]]);
  expect(none).toEqual(failure("No manifest has labels that fit tier=db"));
  expect([stranger.code, master.code]).toEqual([2, 1]);
  expect(stranger.stdout + stranger.stderr).toContain("stranger");
});

test("passes on what a credential plugin says", async () => {
  const config = JSON.parse(readFileSync(kubeconfig, "utf8"));
  const answer = JSON.stringify({ status: { token: config.users[0].user.token } });
  config.users[0].user = { exec: { command: "sh", args: ["-c", 'echo Enter the code WXYZ >&2; echo "$0"', answer] } };
  const { code, stderr } = await diff(["--kubeconfig", join(folderOf({ config }), "config")], [configMap("a", {})]);
  expect([code, stderr]).toEqual([1, expect.stringContaining("Enter the code WXYZ")]);
});

test("exits with 2 on bad input, an invalid object or a cluster that is down", async () => {
  const down = JSON.parse(readFileSync(kubeconfig, "utf8"));
  down.clusters[0].cluster.server = `https://127.0.0.1:${await freePort()}`;
  const folder = folderOf({ "bad.yaml": "a: [", rules: "- nonsense: true\n", down });
  const objects = [configMap("a", {})];
  expect(await diff([])).toEqual(failure("-f or -k"));
  expect(await diff(["-f", folder])).toEqual(failure("bad.yaml"));
  expect(await diff(["--rules", join(folder, "rules")], objects)).toEqual(failure("rules, line 1"));
  expect(await diff(["--context", "missing"], objects)).toEqual(failure("missing"));
  expect(await diff(["--kubeconfig", join(folder, "down")], objects)).toEqual(failure("error:"));
  expect(await diff([], [configMap("a", { "bad key": "" })])).toMatchObject({
    code: 2,
    stdout: expect.stringContaining("invalid ConfigMap"),
  });
});

test("--rules keeps a field, and --adopt removes one that another manager set", async () => {
  await admin.create(inNamespace(namespace, configMap("a", { kept: "1", theirs: "1" })), { manager: "deployer" });
  const rules = join(folderOf({ rules: "- kind: ConfigMap\n  jsonPointers: [/data/kept]\n" }), "rules");
  const objects = [configMap("a", { kept: "2" })];
  const [plain, ruled, adopted] = await Promise.all(
    [[], ["--rules", rules], ["--rules", rules, "--adopt", "deployer"]].map((args) => diff(args, objects)),
  );
  expect([plain.code, ruled.code, adopted.code]).toEqual([1, 0, 1]);
  expect(adopted.stdout).toContain("data.theirs");
});

test.each(["text", "json", "markdown"])("masks Secrets in %s", async (format) => {
  await admin.create(inNamespace(namespace, secret("old-password")));
  const created = { ...secret("new-password"), metadata: { name: "created" } };
  const refused = { ...secret(""), metadata: { name: "refused" }, data: { key: "not-base64-password!" } };
  const { code, stdout, stderr } = await diff(["-o", format], [secret("new-password"), created, refused]);
  expect(code).toBe(2);
  for (const name of ["db", "created", "refused"]) expect(stdout).toContain(name);
  for (const hidden of ["-password", btoa("old-password"), btoa("new-password")])
    expect(stdout + stderr).not.toContain(hidden);
  if (format === "json") expect(trialSchema.parse(JSON.parse(stdout)).counts).toMatchObject({ update: 1, create: 1 });
});

test("fills a pipe to the end, and minds no reader that leaves", async () => {
  const objects = [configMap("large", { text: "a line of text\n".repeat(50_000) })];
  expect((await diff([], objects)).stdout.split("\n").at(-2)).toMatch(/^1 create/);
  const { child, result } = start([], objects);
  await once(child.stdout, "data");
  child.stdout.destroy();
  expect(await result).toMatchObject({ code: 1, stderr: expect.not.stringContaining("EPIPE") });
});

test("lists a kind, and asks nothing about each object that is in sync", async () => {
  const objects = Array.from({ length: 100 }, (_, index) => inNamespace(namespace, configMap(`c${index}`, { a: "b" })));
  await Promise.all(objects.map((object) => admin.create(object)));
  expect((await diff([], objects)).code).toBe(0);
  expect((await audit.requests({ namespace, resource: "configmaps" })).length).toBeLessThan(5);
});
