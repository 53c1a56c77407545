import { join } from "node:path";
import { expect, test } from "vitest";
import { parseManifests } from "../../lib/manifest/parse";
import { sourceSettingsSchema } from "../../lib/model/records";
import { declarePolicies } from "../../lib/review/enforce";
import { withRule } from "../../lib/sources/rules";
import { configMap, inNamespace, startTestEngine } from "../support/engine";
import { initRepository, writeFiles } from "../support/repository";
import { sharedCluster } from "../support/shared-cluster";
import { folderForTest } from "../support/test-folder";

const cluster = sharedCluster();
const { admin, kubeconfig } = cluster;

const person = (name, more = {}) => ({
  ...{ person: name, name, email: `${name}@example.com`, groups: [], grants: [{ role: "approver" }] },
  ...more,
});
const web = (size) => ({ "app/web.yaml": configMap("web", { size }) });

async function start() {
  const [root, namespace] = [folderForTest(), await cluster.namespace()];
  const access = { roots: [root], credentials: {} };
  const gate = await startTestEngine({ kubeconfig, access });
  await declarePolicies(gate.store, [{ name: "two-pairs-of-eyes", match: {}, notBySubmitter: true }]);
  const repository = initRepository(join(root, "repository"));
  const as = (name) => ["-c", `user.name=${name}`, "-c", `user.email=${name}@example.com`];
  const settings = { type: "git", url: repository.path, ref: "main", path: "app", namespace };
  return {
    ...{ root, namespace, gate, repository, as, settings },
    commit(name, files, message = "Change") {
      writeFiles(repository.path, files);
      repository.git("add", "--all");
      repository.git(...as(name), "commit", "--quiet", "--allow-empty", "--message", message);
    },
    put: (more, by) => gate.sources.put("app", sourceSettingsSchema.parse({ ...settings, ...more }), by),
    async barred(name = "web") {
      await gate.sources.refresh("app");
      return (await gate.open(name)).approval.barred.map((submitter) => submitter.name);
    },
    settle: async () => gate.outcome(await gate.decide("approve", await gate.open("web"), person("zoe"))),
  };
}

test.each([false, true])("every author since the last load is a submitter (host filters: %s)", async (filters) => {
  const { gate, repository, as, settings, commit, barred, settle } = await start();
  repository.git("config", "uploadpack.allowFilter", String(filters));
  commit("old", { "README.md": "1" });
  commit("ann", web("1"));
  commit("cy", { "README.md": "2" });
  await gate.put("app", settings);
  expect(await barred()).toEqual(["ann", "cy"]);
  const unverified = gate.decide("approve", await gate.open("web"), person("zoe", { email: null }));
  await expect(unverified).rejects.toThrow("verified");
  await settle();

  commit("early", { "README.md": "3" });
  await gate.sources.refresh("app");
  repository.git("switch", "--quiet", "--create", "topic");
  commit("di", web("2"));
  repository.git("switch", "--quiet", "main");
  repository.git(...as("bo"), "merge", "--quiet", "--no-ff", "--message", "Merge", "topic");
  expect(await barred()).toEqual(["bo", "di"]);
  await settle();

  commit("ann", { "app/web.yaml": "data: [" });
  await gate.sources.refresh("app");
  commit("bo", web("3"), "Squashed\n\nCo-authored-by: eve <eve@example.com>");
  expect(await barred()).toEqual(["ann", "bo", "eve"]);
  await settle();

  repository.git("reset", "--quiet", "--hard", "HEAD~2");
  commit("cy", { "README.md": "4" });
  expect(await barred()).toEqual(["ann", "bo", "cy", "di"]);
});

test("history that cannot be had bars everyone, until that manifest is in the cluster", async () => {
  const { root, namespace, gate, repository, settings, commit, barred } = await start();
  commit("ann", web("1"));
  commit("cy", { "README.md": "1" });
  const shallow = join(root, "shallow");
  repository.git("clone", "--quiet", "--depth=1", `file://${repository.path}`, shallow);
  await gate.put("app", { ...settings, url: shallow });
  const first = await gate.open("web");
  await expect(gate.decide("approve", first, person("ann"))).rejects.toThrow("history could not be read");
  await gate.decide("approve", first, person("root", { grants: [{ role: "admin" }] }), { override: "Checked" });
  expect((await gate.outcome(first)).state).toBe("applied");

  const live = inNamespace(namespace, configMap("web"));
  await admin.patch(live, "merge", { data: { size: "9" } }, { manager: "kubectl-edit" });
  expect(await barred()).toEqual(["cy"]);
});

test("an author who hides their change behind a rule is still its submitter when the rule expires", async () => {
  const { gate, settings, commit, barred, settle } = await start();
  commit("ann", web("1"));
  await gate.put("app", settings);
  await settle();
  commit("di", web("2"));
  commit("eve", { "README.md": "1" });
  commit("bo", { "README.md": "2" });
  expect(await barred()).toEqual(["bo", "di", "eve"]);

  const kept = (expiresAt) => (lists) => ({
    ...lists,
    keptRules: [{ paths: ["data.size"], compare: "ignore", createdBy: "di@example.com", expiresAt }],
  });
  await gate.sources.changeRules("app", person("di"), kept("2999-01-01T00:00:00Z"));
  expect((await gate.object("web")).verdict).toBe("in-sync");
  await gate.sources.changeRules("app", "the clock", kept("2000-01-01T00:00:00Z"));
  expect(await barred()).toEqual(["bo", "di"]);
});

test("whoever changes settings or rules is a submitter of the plans that result, and of no other", async () => {
  const { gate, commit, put, barred, settle } = await start();
  const pair = (a, b) => ({ "app/web.yaml": configMap("web", { a, b }) });
  commit("ann", { ...pair("1", "1"), "app/other.yaml": configMap("other", {}) });
  await put({}, "the file");
  await settle();
  commit("ann", pair("2", "2"));
  expect(await barred()).toEqual(["ann"]);

  const rule = { rule: { match: { name: "web" }, paths: ["data.a"], compare: "ignore" }, reason: "Keep" };
  await gate.sources.changeRules("app", person("bo"), (lists) => withRule(lists, rule, "bo"));
  await put({ intervalSeconds: 600 }, person("cy"));
  expect([await barred(), await barred("other")]).toEqual([["bo", "ann"], ["ann"]]);
  commit("di", { ...pair("2", "3"), "app/other.yaml": configMap("other", { a: "1" }) });
  expect([await barred(), await barred("other")]).toEqual([
    ["bo", "ann", "di"],
    ["ann", "di"],
  ]);
  await settle();
  commit("di", pair("2", "4"));
  expect(await barred()).toEqual(["di"]);

  await put({ namespace: await cluster.namespace(), prune: true }, person("eve"));
  const pending = await gate.history({ state: ["pending"] });
  expect(pending.map(({ verdict }) => verdict).sort()).toEqual(["create", "create", "delete"]);
  for (const { approval } of pending) expect(approval.barred).toContainEqual(expect.objectContaining({ name: "eve" }));
});

test("a pipeline's push bars the author of the commit that it states", async () => {
  const { namespace, gate, barred } = await start();
  await gate.put("app", { namespace });
  const commit = { hash: "abcdef0", author: "ann", email: "ann@example.com", subject: "Grow" };
  await gate.sources.push("app", parseManifests(JSON.stringify(configMap("web", {}))), person("ci"), null, commit);
  expect(await barred()).toEqual(["ci", "ann"]);
});
