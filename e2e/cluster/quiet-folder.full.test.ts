import { expect, test } from "vitest";
import { declarePolicies } from "../../lib/review/enforce";
import { quietFrom } from "../../lib/sources/types/directory";
import { configMap, inNamespace, startTestEngine } from "../support/engine";
import { writeFiles } from "../support/repository";
import { sharedCluster } from "../support/shared-cluster";
import { folderForTest } from "../support/test-folder";
import { until } from "../support/until";

const cluster = sharedCluster();
const { admin, audit, kubeconfig } = cluster;
const WAITING = { state: "pending", approval: { notAutomatic: expect.stringContaining("half saved") } };

/** A folder whose one file has been loaded with its second half missing. */
async function halfSaved() {
  const [root, namespace] = [folderForTest(), await cluster.namespace()];
  const access = { roots: [root], credentials: {} };
  const gate = await startTestEngine({ kubeconfig, access });
  await declarePolicies(gate.store, [{ name: "all", match: {}, automatic: true }]);
  const save = (content) => writeFiles(root, { "web.yaml": content });
  save(configMap("web", { a: "1" }));
  await gate.put("app", { type: "directory", path: root, namespace });
  expect(await gate.open("web")).toMatchObject(WAITING);
  const quiet = await quietFrom(gate.store, "app");
  return {
    ...{ gate, access, save },
    outwait: () => until("the wait to be over", () => Date.now() > quiet + 1500),
    async expectOnlyTheWhole() {
      const live = await until("the write", () => admin.get(inNamespace(namespace, configMap("web"))));
      expect(live.data).toEqual({ a: "1", b: "2" });
      expect(await audit.writes({ namespace, resource: "configmaps" })).toHaveLength(1);
    },
  };
}

test("a half-saved file is not written while its folder does not load", async () => {
  const { gate, save, outwait, expectOnlyTheWhole } = await halfSaved();
  save("data: [");
  await outwait();
  expect(await gate.open("web")).toMatchObject(WAITING);
  save(configMap("web", { a: "1", b: "2" }));
  await expectOnlyTheWhole();
}, 60_000);

test("nor after a restart, if it was completed while nothing was watching", async () => {
  const { gate, access, save, outwait, expectOnlyTheWhole } = await halfSaved();
  await gate.stop();
  save(configMap("web", { a: "1", b: "2" }));
  await outwait();
  await startTestEngine({ kubeconfig, access, dataDir: gate.dataDir });
  await expectOnlyTheWhole();
}, 60_000);

test("a person may approve at once", async () => {
  const { gate } = await halfSaved();
  expect((await gate.apply("web")).state).toBe("applied");
});
