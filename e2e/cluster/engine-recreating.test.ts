import { expect, test } from "vitest";
import { listHistory } from "../../lib/store/history";
import { configMap, inNamespace, startTestEngine } from "../support/engine";
import { sharedCluster } from "../support/shared-cluster";
import { until } from "../support/until";

const cluster = sharedCluster();
const { admin, audit, kubeconfig } = cluster;
const frozen = (level) => configMap("frozen", { level }, { immutable: true });
const OUTAGE = { kind: "unavailable", doubt: { cause: "outage", message: "The connection was reset." } };

async function pendingRecreate(intercept) {
  const namespace = await cluster.namespace();
  const old = await admin.apply(inNamespace(namespace, frozen("1")), { manager: "kubectl" });
  const gate = await startTestEngine({ kubeconfig, namespace, intercept });
  await gate.push([frozen("2")]);
  const pending = await gate.open("frozen");
  expect(pending.verdict).toBe("recreate");
  return { gate, namespace, old, pending };
}

/** Has admission deny these operations on ConfigMaps unless `expression` holds, and waits until `probe` is refused. */
async function deny(namespace, operations, expression, probe) {
  const common = { apiVersion: "admissionregistration.k8s.io/v1", metadata: { name: namespace } };
  const namespaceSelector = { matchLabels: { "kubernetes.io/metadata.name": namespace } };
  const resourceRules = [{ apiGroups: [""], apiVersions: ["v1"], resources: ["configmaps"], operations }];
  const validations = [{ expression, message: "not on my watch" }];
  await admin.create({
    ...common,
    kind: "ValidatingAdmissionPolicy",
    spec: { matchConstraints: { resourceRules, namespaceSelector }, validations },
  });
  await admin.create({
    ...common,
    kind: "ValidatingAdmissionPolicyBinding",
    spec: { policyName: namespace, validationActions: ["Deny"] },
  });
  await until("the policy to take effect", () =>
    probe().then(
      () => false,
      (error) => error.message.includes("not on my watch"),
    ),
  );
}

test("a crash between the delete and the create is finished at the next start", async () => {
  const { gate, namespace, old, pending } = await pendingRecreate((real) => ({
    create: async (object, options) => (options.dryRun ? real.create(object, options) : (crash.take(), OUTAGE)),
  }));
  const crash = gate.crashImage();
  await gate.decide("approve", pending);
  await gate.untilReconciliation(pending, ({ message }) => message !== null);
  await gate.stop();
  expect(await admin.get(old)).toBeNull();

  const next = await startTestEngine({ kubeconfig, dataDir: crash.dir });
  expect(await next.outcome(pending)).toMatchObject({ state: "applied", object: { verdict: "in-sync" } });
  expect((await admin.get(old)).data).toEqual({ level: "2" });
  expect((await audit.writes({ namespace })).map(({ verb }) => verb)).toEqual(["delete", "create"]);
  expect(await next.history()).toHaveLength(1);
});

test("a crash between the intent and the delete is started again from a fresh plan", async () => {
  const { gate, old, pending } = await pendingRecreate((real) => ({
    delete: async (ref, guard, options) => (options.dryRun ? real.delete(ref, guard, options) : (crash.take(), OUTAGE)),
  }));
  const crash = gate.crashImage();
  await gate.decide("approve", pending);
  await gate.untilReconciliation(pending, ({ message }) => message !== null);
  await gate.stop();

  const next = await startTestEngine({ kubeconfig, dataDir: crash.dir });
  expect(await next.outcome(pending)).toMatchObject({ state: "applied" });
  expect((await admin.get(old)).data).toEqual({ level: "2" });
});

test("a create that is refused after the delete puts the old object back, and says why", async () => {
  const { gate, namespace, old } = await pendingRecreate((real) => ({
    async delete(ref, guard, options) {
      const probe = () =>
        admin.send("POST", `/api/v1/namespaces/${namespace}/configmaps?dryRun=All`, configMap("probe", { level: "2" }));
      if (!options.dryRun)
        await deny(
          namespace,
          ["CREATE"],
          "!has(object.data) || !('level' in object.data) || object.data.level != '2'",
          probe,
        );
      return real.delete(ref, guard, options);
    },
  }));
  const ended = await gate.apply("frozen");
  expect(ended.message).toMatch(/put back.*not on my watch/);
  expect(ended.state).toBe("failed");
  expect(await admin.get(old)).toMatchObject({ data: { level: "1" }, immutable: true });
  const [{ id }] = (await listHistory(gate.store, { type: ["failed"], limit: 1 })).items;
  const event = { apiVersion: "v1", kind: "Event", metadata: { namespace, name: `driftgate.${id}` } };
  expect(await until("the Event", () => admin.get(event))).toMatchObject({
    type: "Warning",
    message: expect.stringContaining("Restored by Driftgate, approved by tester"),
  });
});

test("when neither object can be created, both are kept until one can", async () => {
  const { gate, namespace, old, pending } = await pendingRecreate((real) => ({
    async delete(ref, guard, options) {
      const probe = () =>
        admin.send("POST", `/api/v1/namespaces/${namespace}/configmaps?dryRun=All`, configMap("probe", {}));
      if (!options.dryRun) await deny(namespace, ["CREATE"], "false", probe);
      return real.delete(ref, guard, options);
    },
  }));
  await gate.decide("approve", pending);
  const stuck = await gate.untilReconciliation(pending, ({ message }) => message?.includes("put back either"));
  expect(stuck.state).toBe("applying");
  expect(await admin.get(old)).toBeNull();

  const policy = { apiVersion: "admissionregistration.k8s.io/v1", kind: "ValidatingAdmissionPolicy" };
  await admin.patch({ ...policy, metadata: { name: namespace } }, "merge", {
    spec: { validations: [{ expression: "object.data.level == '1'" }] },
  });
  expect(await gate.outcome(pending)).toMatchObject({
    state: "failed",
    message: expect.stringContaining("was put back"),
  });
  expect((await admin.get(old)).data).toEqual({ level: "1" });
});

test("a policy that denies the delete after the review leaves the object alone", async () => {
  const { gate, namespace, old, pending } = await pendingRecreate();
  await deny(namespace, ["DELETE"], "false", () =>
    admin.send("DELETE", `/api/v1/namespaces/${namespace}/configmaps/frozen?dryRun=All`),
  );
  expect(await gate.outcome(await gate.decide("approve", pending))).toMatchObject({
    state: "superseded",
    object: { verdict: "invalid" },
  });
  expect(await audit.writes({ namespace })).toEqual([]);
  expect((await admin.get(old)).metadata.uid).toBe(old.metadata.uid);
});

test("a claim held by its finalizer waits, holds up no other write, and is finished though its source is gone", async () => {
  const namespace = await cluster.namespace();
  const claim = (storageClassName) => ({
    apiVersion: "v1",
    kind: "PersistentVolumeClaim",
    metadata: { name: "data" },
    spec: { accessModes: ["ReadWriteOnce"], storageClassName, resources: { requests: { storage: "1Gi" } } },
  });
  const old = await admin.apply(inNamespace(namespace, claim("slow")), { manager: "kubectl" });
  await admin.patch(old, "json", [{ op: "add", path: "/metadata/finalizers/-", value: "example.com/hold" }]);
  const gate = await startTestEngine({ kubeconfig, namespace });
  await gate.push([claim("fast"), configMap("settings", {})]);

  const approved = await gate.decide("approve", await gate.open("data"));
  const held = await gate.untilReconciliation(approved, ({ message }) => message?.includes("example.com/hold"));
  expect(held.state).toBe("applying");
  expect(await gate.apply("settings")).toMatchObject({ state: "applied" });

  await gate.sources.delete("app", "tester");
  await admin.patch(old, "merge", { metadata: { finalizers: null } });
  expect(await gate.outcome(approved)).toMatchObject({ state: "applied" });
  expect((await admin.get(old)).spec.storageClassName).toBe("fast");
});

test("a quota that the old object fills delays its replacement until usage is counted again", async () => {
  const namespace = await cluster.namespace();
  const secret = (token) => ({
    apiVersion: "v1",
    kind: "Secret",
    metadata: { name: "key" },
    immutable: true,
    stringData: { token },
  });
  const old = await admin.apply(inNamespace(namespace, secret("first")), { manager: "kubectl" });
  const hard = { secrets: "1" };
  const quota = await admin.create({
    apiVersion: "v1",
    kind: "ResourceQuota",
    metadata: { name: "one", namespace },
    spec: { hard },
  });
  // The sandbox runs no quota controller.
  const count = (secrets) =>
    admin.patch(quota, "merge", { status: { hard, used: { secrets } } }, { subresource: "status" });
  await count("1");
  const gate = await startTestEngine({ kubeconfig, namespace });
  await gate.push([secret("second")]);
  await until("the quota to take effect", async () => {
    await gate.sources.refresh("app");
    return !(await gate.object("key")).plan.verified;
  });

  const approved = await gate.decide("approve", await gate.open("key"));
  await gate.untilReconciliation(approved, ({ message }) => message?.includes("exceeded quota"));
  await count("0");
  expect(await gate.outcome(approved)).toMatchObject({ state: "applied", verdict: "recreate" });
  expect((await admin.get(old)).data.token).toBe(btoa("second"));
});

test("a batch has few objects missing at once, and those that finalizers hold let the rest go on", async () => {
  const namespace = await cluster.namespace();
  const names = Array.from({ length: 16 }, (_, index) => `frozen-${index}`);
  const version = (name, level) => inNamespace(namespace, configMap(name, { level }, { immutable: true }));
  const setFinalizers = (name, finalizers) => admin.patch(version(name), "merge", { metadata: { finalizers } });
  const held = names.slice(0, 4);
  for (const name of names) await admin.apply(version(name, "1"), { manager: "kubectl" });
  for (const name of held) await setFinalizers(name, ["example.com/hold"]);
  const gate = await startTestEngine({ kubeconfig, namespace });
  await gate.push(names.map((name) => version(name, "2")));
  const reviews = await Promise.all(names.map((name) => gate.open(name)));

  await gate.approveAll(reviews.slice(0, 4));
  for (const review of reviews.slice(0, 4)) await gate.untilReconciliation(review, ({ message }) => message !== null);
  await gate.approveAll(reviews.slice(4));
  for (const review of reviews.slice(4)) expect((await gate.outcome(review)).state).toBe("applied");
  let [missing, mostMissing] = [0, 0];
  for (const { verb } of (await audit.writes({ namespace })).slice(held.length))
    mostMissing = Math.max(mostMissing, (missing += verb === "delete" ? 1 : -1));
  expect(mostMissing).toBeLessThanOrEqual(4);

  for (const name of held) await setFinalizers(name, []);
  for (const review of reviews) expect((await gate.outcome(review)).state).toBe("applied");
});
