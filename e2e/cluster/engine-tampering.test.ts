import { expect, test } from "vitest";
import { printJson } from "../../lib/manifest/json-text";
import { declarePolicies } from "../../lib/review/enforce";
import { Vault } from "../../lib/store/vault";
import { configMap, inNamespace, startTestEngine } from "../support/engine";
import { sharedCluster } from "../support/shared-cluster";

const cluster = sharedCluster();
const { admin, audit, kubeconfig } = cluster;
const settings = (level) => configMap("settings", { level });

/** A ConfigMap installed at 1, with a pending change to 2. */
async function start() {
  const namespace = await cluster.namespace();
  const live = inNamespace(namespace, settings("1"));
  await admin.apply(live, { manager: "kubectl" });
  const gate = await startTestEngine({ kubeconfig, namespace });
  await gate.push([settings("2")]);
  const update = (table, values) =>
    gate.store.transaction(async ({ db, changed }) => {
      await db.updateTable(table).set(values).execute();
      changed.add("reconciliations");
    });
  return { gate, namespace, live, update, open: await gate.open("settings") };
}

test("a stored patch is never sent: the write is planned again from the manifest", async () => {
  const { gate, live, update, open } = await start();
  const plan = printJson({ ...open.plan, patch: [{ op: "add", path: "/data/planted", value: "yes" }] });
  for (const table of ["objects", "reconciliations"]) await update(table, { plan });
  expect((await gate.outcome(await gate.decide("approve", open))).state).toBe("applied");
  expect((await admin.get(live)).data).toEqual({ level: "2" });
});

test("an approval pays for nothing once its stored digest is another plan's", async () => {
  const { gate, namespace, update } = await start();
  const { digest_parts } = await gate.store.db.selectFrom("reconciliations").selectAll().executeTakeFirst();
  await gate.push([settings("3")]);
  await update("reconciliations", { digest_parts });
  expect((await gate.apply("settings")).state).toBe("superseded");
  expect(await audit.writes({ namespace })).toEqual([]);
});

test("a state of approved does not stand in for the approvals that a policy asks for", async () => {
  const { gate, namespace, update, open } = await start();
  await declarePolicies(gate.store, [{ name: "two", match: {}, approvals: 2 }]);
  await update("reconciliations", { state: "approved" });
  expect((await gate.outcome(open)).state).toBe("pending");
  expect(await audit.writes({ namespace })).toEqual([]);
});

test("a manifest that was not sealed under the server's key is not loaded", async () => {
  const { gate, namespace, update } = await start();
  await update("objects", { sealed_manifest: new Vault("another key").seal(settings("9")) });
  await gate.stop();
  await expect(startTestEngine({ kubeconfig, dataDir: gate.dataDir })).rejects.toThrow("authenticate");
  expect(await audit.writes({ namespace })).toEqual([]);
});
