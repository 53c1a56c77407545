import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { declarePolicies } from "../../lib/review/enforce";
import { configMap, inNamespace, startTestEngine } from "../support/engine";
import { sharedCluster } from "../support/shared-cluster";
import { folderForTest } from "../support/test-folder";

const cluster = sharedCluster();
const { kubeconfig, admin } = cluster;

async function accountWith(verbs, namespace) {
  const { user } = await cluster.restrictedUser([{ apiGroups: [""], resources: ["configmaps"], verbs }], namespace);
  return { namespace: "default", name: user.split(":").at(-1) };
}

test("a confined folder's other objects are invalid, unread, and claimed by nobody", async () => {
  const [ours, theirs] = [await cluster.namespace(), await cluster.namespace()];
  await admin.create(inNamespace(theirs, configMap("foreign", { value: "private" })));
  const path = folderForTest();
  const items = [
    configMap("own", {}),
    inNamespace(theirs, configMap("foreign", {})),
    { apiVersion: "v1", kind: "ServiceAccount", metadata: { name: "robot" } },
    { apiVersion: "v1", kind: "Namespace", metadata: { name: `${ours}-new`, namespace: ours } },
  ];
  writeFileSync(join(path, "all.json"), JSON.stringify({ apiVersion: "v1", kind: "List", items }));
  const engine = await startTestEngine({ kubeconfig, access: { roots: [path], credentials: {} } });

  await engine.put("app", {
    type: "directory",
    path,
    namespace: ours,
    confine: { namespaces: [ours], kinds: ["ConfigMap", "Namespace"] },
  });

  await engine.untilObject("own", ({ verdict }) => verdict === "create");
  for (const name of ["foreign", "robot", `${ours}-new`]) {
    expect(await engine.object(name)).toMatchObject({
      verdict: "invalid",
      summary: expect.stringContaining("confined"),
      plan: { observed: null },
    });
  }
  await engine.put("owner", { namespace: theirs });
  await engine.push([configMap("foreign", { value: "private" })], "owner");
  expect((await engine.object("foreign", "owner")).verdict).toBe("in-sync");
});

test("confining a source ends what was waiting outside, deletes included", async () => {
  const namespace = await cluster.namespace();
  const engine = await startTestEngine({ kubeconfig });
  await engine.put("app", { namespace, prune: true });
  await engine.push([configMap("old", {})]);
  await engine.apply("old");
  await engine.push([configMap("new", {})]);
  const waiting = [await engine.open("old"), await engine.open("new")];

  await engine.put("app", { namespace, prune: true, confine: { kinds: ["Secret"] } });

  for (const reconciliation of waiting)
    await expect(engine.decide("approve", reconciliation)).rejects.toMatchObject({ problem: { status: 409 } });
  expect(await admin.get(inNamespace(namespace, configMap("old")))).toBeTruthy();
});

test("a source reads as its account, even what another source is watching", async () => {
  const [ours, theirs] = [await cluster.namespace(), await cluster.namespace()];
  await admin.create(inNamespace(theirs, configMap("foreign", { value: "private" })));
  const serviceAccount = await accountWith(["get", "list", "watch"], ours);
  const engine = await startTestEngine({ kubeconfig, namespace: theirs });
  await engine.push([configMap("foreign", {})]);
  expect((await engine.object("foreign")).plan.observed.data).toEqual({ value: "private" });

  await engine.put("tenant", { namespace: theirs, mode: "observe", serviceAccount });
  await engine.push([configMap("foreign", {})], "tenant");
  await engine.put("app", { namespace: theirs, serviceAccount });

  for (const source of ["tenant", "app"]) {
    expect(await engine.object("foreign", source)).toMatchObject({
      verdict: "unknown",
      summary: expect.stringContaining(serviceAccount.name),
      plan: { observed: null },
    });
  }
});

test("dry runs and writes have the account's rights, and no more", async () => {
  const namespace = await cluster.namespace();
  await admin.create(inNamespace(namespace, configMap("existing", { value: "1" })), { manager: "kubectl" });
  const engine = await startTestEngine({ kubeconfig });
  await engine.put("app", {
    namespace,
    serviceAccount: await accountWith(["get", "list", "watch", "create"], namespace),
  });
  await engine.push([configMap("existing", { value: "2" }), configMap("fresh", {})]);

  expect((await engine.object("existing")).plan.verified).toBe(false);
  expect([(await engine.apply("fresh")).state, (await engine.apply("existing")).state]).toEqual(["applied", "failed"]);
  expect((await admin.get(inNamespace(namespace, configMap("existing")))).data).toEqual({ value: "1" });

  await admin.patch(inNamespace(namespace, configMap("existing")), "merge", { data: { value: "2" } });
  await engine.untilObject("existing", ({ verdict }) => verdict === "in-sync");
});

test("a delete is never automatic, bars whoever dropped the object, and has only the account's rights", async () => {
  const namespace = await cluster.namespace();
  const [ann, bo] = ["ann", "bo"].map((name) => ({ person: name, name, email: null, groups: [], grants: [] }));
  const engine = await startTestEngine({ kubeconfig });
  const serviceAccount = await accountWith(["get", "list", "watch", "create"], namespace);
  await engine.put("app", { namespace, prune: true, serviceAccount });
  await declarePolicies(engine.store, [
    { name: "all", match: {}, automatic: true },
    { name: "deletes", match: { verdicts: ["delete"] }, notBySubmitter: true },
  ]);
  await engine.push([configMap("old", {})], "app", bo);
  await engine.untilObject("old", ({ verdict }) => verdict === "in-sync");

  await engine.push([], "app", ann);
  const open = await engine.open("old");
  expect(open).toMatchObject({ verdict: "delete", state: "pending", approval: { barred: [{ name: "ann" }] } });
  await expect(engine.decide("approve", open, ann)).rejects.toThrow("You submitted it");
  expect(await engine.outcome(await engine.decide("approve", open, bo))).toMatchObject({
    state: "failed",
    message: expect.stringContaining(serviceAccount.name),
  });
  expect(await admin.get(inNamespace(namespace, configMap("old")))).toBeTruthy();
});
