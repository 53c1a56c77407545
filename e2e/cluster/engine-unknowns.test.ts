import { expect, onTestFinished, test } from "vitest";
import { configMap, inNamespace, startTestEngine, widget, widgetCrd } from "../support/engine";
import { sharedCluster } from "../support/shared-cluster";
import { startTestCluster } from "../support/test-cluster";
import { until } from "../support/until";

const cluster = sharedCluster();
const { admin, kubeconfig } = cluster;
const READ = ["get", "list", "watch"];
const bystander = { apiVersion: "v1", kind: "ServiceAccount", metadata: { name: "default" } };
const core = (resources, verbs) => ({ apiGroups: [""], resources, verbs });
const problemsOf = ({ plan }) => plan.problems.map(({ message }) => message).join();
const expectBystanderInSync = async (gate) => expect((await gate.object("default")).verdict).toBe("in-sync");

test("read-only credentials give an unverified plan, whose approval fails and can be retried with rights", async () => {
  const namespace = await cluster.namespace();
  await admin.apply(inNamespace(namespace, configMap("settings", { level: "1" })), { manager: "kubectl" });
  const resources = ["configmaps", "serviceaccounts"];
  const user = await cluster.restrictedUser([core(resources, READ)], namespace);
  const gate = await startTestEngine({ kubeconfig: user.kubeconfig, namespace });
  await gate.push([configMap("settings", { level: "2" }), bystander]);
  expect((await gate.object("settings")).plan).toMatchObject({ verdict: "update", verified: false });
  await expectBystanderInSync(gate);
  expect(await gate.apply("settings")).toMatchObject({
    state: "failed",
    message: expect.stringContaining("forbidden"),
  });

  await admin.patch(user.role, "merge", { rules: [core(resources, ["*"])] });
  await gate.untilObject("settings", ({ plan }) => plan.verified);
  expect(await gate.apply("settings")).toMatchObject({ state: "applied" });
});

test("a kind that RBAC forbids is unknown until it is allowed", async () => {
  const namespace = await cluster.namespace();
  const user = await cluster.restrictedUser([core(["serviceaccounts"], READ)], namespace);
  const gate = await startTestEngine({ kubeconfig: user.kubeconfig, namespace });
  await gate.push([configMap("settings", {}), bystander]);
  expect(await gate.object("settings")).toMatchObject({
    verdict: "unknown",
    reconciliationId: null,
    summary: expect.stringContaining("forbidden"),
  });
  await expectBystanderInSync(gate);

  await admin.patch(user.role, "merge", { rules: [core(["serviceaccounts", "configmaps"], ["*"])] });
  await gate.untilObject("settings", ({ verdict }) => verdict === "create");
});

test("a webhook that is down keeps the review, and the approval waits for it", async () => {
  const namespace = await cluster.namespace();
  await admin.apply(inNamespace(namespace, configMap("settings", { level: "1" })), { manager: "kubectl" });
  const gate = await startTestEngine({ kubeconfig, namespace });
  await gate.push([configMap("settings", { level: "2" }), bystander]);
  const pending = await gate.open("settings");

  const webhook = await admin.create({
    apiVersion: "admissionregistration.k8s.io/v1",
    kind: "ValidatingWebhookConfiguration",
    metadata: { name: namespace },
    webhooks: [
      {
        name: "down.example.com",
        clientConfig: { service: { namespace, name: "absent" } },
        namespaceSelector: { matchLabels: { "kubernetes.io/metadata.name": namespace } },
        rules: [{ apiGroups: [""], apiVersions: ["v1"], resources: ["configmaps"], operations: ["*"] }],
        admissionReviewVersions: ["v1"],
        sideEffects: "None",
      },
    ],
  });
  await until("the webhook to be called", async () => {
    await gate.sources.refresh("app");
    return problemsOf(await gate.object("settings")).includes("down.example.com");
  });
  await expectBystanderInSync(gate);
  await gate.decide("approve", pending);
  const held = await gate.untilReconciliation(pending, ({ message }) => message !== null);
  expect(held).toMatchObject({ state: "approved", message: expect.stringContaining("down.example.com") });

  await admin.delete(webhook);
  expect(await gate.outcome(pending)).toMatchObject({ state: "applied" });
});

test("a missing namespace gives an unverified create, whose approval waits for it", async () => {
  const namespace = await cluster.namespace();
  const later = `${namespace}-later`;
  const gate = await startTestEngine({ kubeconfig, namespace });
  await gate.push([inNamespace(later, configMap("settings", {})), bystander]);
  await expectBystanderInSync(gate);
  const approved = await gate.decide("approve", await gate.open("settings"));
  expect(approved.plan).toMatchObject({ verdict: "create", verified: false });
  await gate.untilReconciliation(approved, ({ message }) => message?.includes(later));

  await admin.create({ apiVersion: "v1", kind: "Namespace", metadata: { name: later } });
  expect(await gate.outcome(approved)).toMatchObject({ state: "applied" });
});

test("a kind with no CRD is unknown, and takes its right identity when one appears", async () => {
  const namespace = await cluster.namespace();
  const group = `${namespace}.example.com`;
  const gate = await startTestEngine({ kubeconfig, namespace });
  await gate.push([widget(group, "first", {}), bystander]);
  expect(await gate.object("first")).toMatchObject({
    verdict: "unknown",
    namespace,
    summary: expect.stringContaining("CRD"),
  });
  await expectBystanderInSync(gate);

  await cluster.installCrd(widgetCrd(group, "Cluster"));
  await expect
    .poll(() => gate.rows({ name: "first" }), { timeout: 30_000 })
    .toMatchObject([{ verdict: "create", namespace: null }]);
});

test("an apiVersion that is no longer served is invalid, naming the one that is", async () => {
  const gate = await startTestEngine({ kubeconfig, namespace: await cluster.namespace() });
  await gate.push([{ apiVersion: "policy/v1beta1", kind: "PodDisruptionBudget", metadata: { name: "old" } }]);
  expect(await gate.object("old")).toMatchObject({
    verdict: "invalid",
    summary: expect.stringMatching(/policy\/v1\.$/),
  });
});

test("an object that is being deleted is unknown, and then a create", async () => {
  const namespace = await cluster.namespace();
  const live = await admin.create({
    ...configMap("settings", {}),
    metadata: { name: "settings", namespace, finalizers: ["example.com/hold"] },
  });
  const gate = await startTestEngine({ kubeconfig, namespace });
  await gate.push([configMap("settings", {})]);
  await admin.delete(live);
  expect(problemsOf(await gate.untilObject("settings", ({ verdict }) => verdict === "unknown"))).toContain(
    "example.com/hold",
  );

  await admin.patch(live, "merge", { metadata: { finalizers: null } });
  await gate.untilObject("settings", ({ verdict }) => verdict === "create");
});

test("a fault in planning one object hides no other", async () => {
  const gate = await startTestEngine({
    kubeconfig,
    namespace: await cluster.namespace(),
    intercept: () => ({ create: () => Promise.reject(new Error("out of order")) }),
  });
  await gate.push([configMap("settings", {}), bystander]);
  expect(await gate.object("settings")).toMatchObject({
    verdict: "unknown",
    summary: expect.stringContaining("out of order"),
  });
  await expectBystanderInSync(gate);
});

test("a finished Job that its TTL removed is skipped, across a restart, until its manifest changes", async () => {
  const namespace = await cluster.namespace();
  const job = (image) => ({
    apiVersion: "batch/v1",
    kind: "Job",
    metadata: { name: "once" },
    spec: {
      managedBy: "example.com/test",
      ttlSecondsAfterFinished: 0,
      template: { spec: { restartPolicy: "Never", containers: [{ name: "main", image }] } },
    },
  });
  const gate = await startTestEngine({ kubeconfig, namespace });
  await gate.push([job("task:1")]);
  await gate.apply("once");

  const live = inNamespace(namespace, job("task:1"));
  const now = new Date().toISOString().replace(/\.\d+/, "");
  const conditions = ["SuccessCriteriaMet", "Complete"].map((type) => ({
    type,
    status: "True",
    lastTransitionTime: now,
  }));
  await admin.patch(
    live,
    "merge",
    { status: { startTime: now, completionTime: now, conditions } },
    { subresource: "status" },
  );
  await admin.delete(live).catch((error) => expect(error.status).toBe(404));
  await gate.untilObject("once", ({ verdict }) => verdict === "skipped");
  await gate.stop();

  const next = await startTestEngine({ kubeconfig, dataDir: gate.dataDir });
  expect((await next.sources.refresh("app")).counts.skipped).toBe(1);
  expect((await next.push([job("task:2")])).counts.create).toBe(1);
});

test(
  "a broken aggregated API, and then the whole server, are unknown for as long as they are down",
  { timeout: 180_000 },
  async () => {
    // Either would get in the way of other tests on the shared cluster.
    const own = await startTestCluster();
    onTestFinished(() => own.stop());
    const namespace = await own.namespace();
    const group = "aggregated.example.com";
    const service = await own.admin.create({
      apiVersion: "apiregistration.k8s.io/v1",
      kind: "APIService",
      metadata: { name: `v1.${group}` },
      spec: {
        group,
        version: "v1",
        groupPriorityMinimum: 100,
        versionPriority: 1,
        service: { namespace, name: "absent" },
      },
    });
    const gate = await startTestEngine({ kubeconfig: own.kubeconfig, namespace });
    await gate.push([widget(group, "first", {}), configMap("settings", {}), bystander]);
    await gate.untilObject("first", ({ verdict, summary }) => verdict === "unknown" && summary.includes("APIService"));
    await expectBystanderInSync(gate);

    await own.admin.delete(service);
    await own.installCrd(widgetCrd(group));
    await gate.untilObject("first", ({ verdict }) => verdict === "create");

    const pending = await gate.open("settings");
    await own.restart(async () => {
      await gate.untilObject("settings", ({ verdict }) => verdict === "unknown");
      await gate.decide("approve", pending);
      expect(await gate.untilReconciliation(pending, ({ message }) => message !== null)).toMatchObject({
        state: "approved",
      });
    });
    expect(await gate.outcome(pending)).toMatchObject({ state: "applied" });
  },
);
