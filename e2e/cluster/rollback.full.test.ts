import { expect, test } from "vitest";
import { getRevision } from "../../lib/review/read";
import { getSource } from "../../lib/store/sources";
import { trim } from "../../lib/upkeep/retention";
import { configMap, inNamespace, startTestEngine } from "../support/engine";
import { writeFiles } from "../support/repository";
import { sharedCluster } from "../support/shared-cluster";
import { folderForTest } from "../support/test-folder";

const cluster = sharedCluster();
const { admin, kubeconfig } = cluster;
const web = (version) => configMap("web", { version });
const secret = (password) => ({ apiVersion: "v1", kind: "Secret", metadata: { name: "db" }, stringData: { password } });

async function scene(settings = {}) {
  const [root, namespace] = [folderForTest(), await cluster.namespace()];
  const gate = await startTestEngine({ kubeconfig, access: { roots: [root], credentials: {} } });
  const isFolder = settings.type === "directory";
  writeFiles(root, { "web.json": web("1") });
  await gate.put("app", { namespace, ...(isFolder && { path: root }), ...settings });
  const pending = () => gate.history({ state: ["pending"] });
  async function settle() {
    const all = await pending();
    await gate.approveAll(all);
    for (const each of all) expect((await gate.outcome(each)).state).toBe("applied");
  }
  return {
    ...{ gate, root, namespace, pending, settle },
    source: () => getSource(gate.store, "app"),
    live: (object) => admin.get(inNamespace(namespace, object)),
    rollBack: (id) => gate.sources.rollBack("app", id, "tester"),
    revision: (id) => getRevision({ ...gate.store, healthOf: async () => new Map() }, id),
    async release(...objects) {
      const { revisionId } = await gate.push(objects);
      await settle();
      return revisionId;
    },
  };
}

test("a rollback is reviewed, and holds until the source's own objects change", async () => {
  const { gate, root, pending, settle, source, live, rollBack } = await scene({ type: "directory" });
  const change = (files) => (writeFiles(root, files), gate.sources.refresh("app"));
  const good = (await source()).revisionId;
  await settle();
  await change({ "web.json": web("2") });
  await settle();

  const { revisionId, counts } = await rollBack(good);
  expect([counts.update, (await live(web())).data.version]).toEqual([1, "2"]);
  await settle();
  expect((await live(web())).data.version).toBe("1");

  await change({ "web.json": `\n${JSON.stringify(web("2"))}\n`, "README.md": "Nothing to deploy" });
  expect(await source()).toMatchObject({ revisionId, rolledBackTo: good });
  expect(await pending()).toEqual([]);

  // The folder comes round to the same manifests, and is no longer ahead.
  await change({ "web.json": web("1") });
  expect((await source()).rolledBackTo).toBeUndefined();
  await change({ "web.json": web("2") });
  expect(await pending()).toHaveLength(1);
});

test("it goes back over many revisions, with Secrets, and can be taken back", async () => {
  const { gate, pending, settle, source, live, rollBack, release, revision } = await scene({ prune: true });
  const [gone, added] = [configMap("gone", { a: "1" }), configMap("added", { a: "1" })];
  const first = await release(web("1"), secret("canary-one"), gone);
  await release(web("2"), secret("canary-two"));
  const lastPush = [web("3"), secret("canary-two"), added];
  const last = await release(...lastPush);

  const { revisionId } = await rollBack(first);
  await settle();
  expect([(await live(web())).data.version, atob((await live(secret())).data.password)]).toEqual(["1", "canary-one"]);
  expect([await live(gone), await live(added)]).toMatchObject([{ data: { a: "1" } }, null]);
  const kept = await gate.store.db.selectFrom("ways_back").selectAll().execute();
  expect(JSON.stringify([await revision(revisionId), kept])).not.toMatch(new RegExp(`canary|${btoa("canary")}`));

  expect(await gate.push(lastPush)).toMatchObject({ revisionId, flags: [{ kind: "rolled-back" }] });
  await expect(rollBack(revisionId)).rejects.toThrow("current revision");
  await rollBack(last);
  expect((await source()).rolledBackTo).toBeUndefined();
  expect(await pending()).toHaveLength(4);
});

test("it warns of a Job that has run, a claim that was deleted, and what it leaves behind", async () => {
  const { gate, namespace, rollBack, release } = await scene({ prune: true });
  const containers = [{ name: "it", image: "migrate:2" }];
  const job = {
    ...{ apiVersion: "batch/v1", kind: "Job", metadata: { name: "migrate" } },
    spec: { template: { spec: { restartPolicy: "Never", containers } } },
  };
  const claim = {
    ...{ apiVersion: "v1", kind: "PersistentVolumeClaim", metadata: { name: "data" } },
    spec: { accessModes: ["ReadWriteOnce"], resources: { requests: { storage: "1Gi" } } },
  };
  const good = await release(web("1"), claim);
  await release(web("2"), job, configMap("added", { a: "1" }));
  await gate.put("app", { namespace, prune: false });

  const { flags } = await rollBack(good);
  expect(flags.filter(({ kind }) => kind === "cannot-undo").map(({ message }) => message)).toEqual([
    expect.stringMatching(/migration.*Job \S+migrate/),
    expect.stringMatching(/deleted.*PersistentVolumeClaim \S+data/),
    expect.stringMatching(/does not prune.*ConfigMap \S+added/),
  ]);
});

test("retention leaves the way back to what it keeps, and a deleted source has none", async () => {
  const { gate, namespace, settle, live, rollBack, release, revision } = await scene();
  const oldest = await release(web("0"));
  // It is the last to have changed `other`, which keeps it.
  const kept = await release(web("1"), configMap("other", { a: "1" }));
  await release(web("2"), configMap("other", { a: "1" }));
  const bad = await release(web("3"), configMap("other", { a: "1" }));
  expect((await trim(gate.store, 1, Date.now() + 3 * 86_400_000)).revisions).toBe(2);
  await expect(rollBack(oldest)).rejects.toThrow("not kept");

  expect((await rollBack(kept)).flags).toMatchObject([{ message: expect.stringContaining("has been removed") }]);
  await settle();
  expect((await live(web())).data.version).toBe("1");

  await gate.sources.delete("app", "tester");
  await gate.put("app", { namespace });
  await gate.push([web("4")]);
  expect((await revision(bad)).rollback.whyNot).toContain("not kept");
  await expect(rollBack(bad)).rejects.toThrow("not kept");
});
