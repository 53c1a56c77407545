import { once } from "node:events";
import { existsSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { spawnDriftgate, startDemo } from "../support/driftgate";
import { processesIn } from "../support/processes";
import { removeFolder, temporaryFolder } from "../support/temporary-folder";
import { until } from "../support/until";

const untilNothingRunsIn = (dir) => until("every process to end", () => processesIn(dir).length === 0);
const classesOf = (fields) => Object.fromEntries(fields.map((field) => [field.path, field.class]));

// One demo lives through these in order, since each start costs seconds.
describe("a demo's life", { timeout: 120_000 }, () => {
  const dataDir = temporaryFolder();
  let demo;
  const planOf = async (name) => (await demo.api.object({ name })).plan;
  const heldWrite = () =>
    until("a held write", async () => (await demo.api.get("/reconciliations?source=operators")).items[0]);
  const quietClassesOf = async (name) => classesOf((await planOf(name)).fields.filter((field) => !field.triggers));

  beforeAll(async () => {
    // The first start is killed while it installs the examples, so all that follows shows that the next one finishes.
    const killed = spawnDriftgate(["demo", "--port", "0", "--data-dir", dataDir]);
    await until("the examples to be under way", () => killed.output().includes("Installing the examples"));
    killed.child.kill("SIGKILL");
    await untilNothingRunsIn(dataDir);

    // Reading either of these would fail the start.
    const poisoned = join(dataDir, "users-own");
    writeFileSync(poisoned, "{ not a kubeconfig");
    demo = await startDemo({ dataDir, env: { KUBECONFIG: poisoned, KUBERC: poisoned } });
  });

  afterAll(async () => {
    await demo?.stop();
    removeFolder(dataDir);
  });

  test.each([
    ["collector", "update", { "spec.ports[port=4318,protocol=TCP]": "added" }],
    ["storefront", "in-sync", {}],
    ["orders", "update", { 'spec.config["log.retention.hours"]': "removed" }],
    ["audit", "update", { "spec.metrics": "removed" }],
    ["quorum", "update", { "spec.storageType": "changed", "spec.ephemeral": "removed", "spec.persistence": "added" }],
    ["database", "update", { "data.password": "changed" }],
    ["checkout", "update", { "spec.template.spec.containers[name=checkout].resources.limits.memory": "drifted" }],
  ])("the example %s is %s, by exactly the fields that its note names", async (name, verdict, triggers) => {
    const { plan, note } = await demo.api.object({ name });
    expect(plan).toMatchObject({ verdict, verified: true });
    expect(classesOf(plan.fields.filter((field) => field.triggers))).toEqual(triggers);
    expect(note).toBeTruthy();
  });

  test.each([
    ["payments-api", "helm.payments.payments", "spec.template.spec.containers[name=api].image", "kubectl-set"],
    ["search", "kubectl.search", "spec.type", "kubectl-patch"],
  ])("the hand edit of %s is discovered", async (name, source, path, manager) => {
    const { id } = await until(
      "the drift",
      async () => (await demo.api.get(`/reconciliations?source=${source}`)).items[0],
    );
    const { object, plan } = await demo.api.get(`/reconciliations/${id}`);
    expect(object.name).toBe(name);
    expect(plan.fields.filter((field) => field.triggers)).toMatchObject([{ path, manager, class: "drifted" }]);
  });

  test("no object's file gives away where Driftgate is installed", async () => {
    const files = (await demo.api.get("/objects?limit=1000")).items.flatMap(({ file }) => file ?? []);
    expect(files).toContain("new-port/desired.yaml");
    expect(files.filter((file) => file.startsWith("/"))).toEqual([]);
  });

  test("what the server filled in is explained", async () => {
    expect(await quietClassesOf("collector")).toMatchObject({ "spec.clusterIP": "allocated" });
    expect(await quietClassesOf("storefront")).toMatchObject({
      "spec.ports[port=80,protocol=TCP].protocol": "defaulted",
      "spec.ports[port=80,protocol=TCP].nodePort": "allocated",
      "spec.sessionAffinity": "defaulted",
      "spec.externalTrafficPolicy": "defaulted",
    });
  });

  test("a version in a selector is a recreate with advice, and a digest as a label is invalid", async () => {
    const gateway = await planOf("gateway");
    expect(gateway.verdict).toBe("recreate");
    expect(classesOf(gateway.fields)['spec.selector.matchLabels["app.kubernetes.io/version"]']).toBe("immutable");
    expect(gateway.problems).toContainEqual(
      expect.objectContaining({ severity: "warning", message: expect.stringContaining("selector") }),
    );

    const exporter = await planOf("exporter");
    expect(exporter.verdict).toBe("invalid");
    expect(exporter.problems).toContainEqual(expect.objectContaining({ message: expect.stringContaining("63") }));
  });

  test("each of the operator's rules is at work", async () => {
    expect(await quietClassesOf("quorum")).toEqual({
      "spec.pod.nodeSelector": "equivalent",
      "spec.pod.tolerations": "equivalent",
      "spec.pod.serviceAccountName": "equivalent",
      "spec.pod.resources.requests.cpu": "equivalent",
      "spec.pod.resources.requests.memory": "equivalent",
      "spec.image.tag": "ride-along",
      "spec.pod.affinity": "ride-along",
      "spec.clusterDomain": "ride-along",
      "spec.ports": "foreign",
    });
  });

  test("the hand edit has its manager and time, and the Secret shows no value", async () => {
    const edit = (await planOf("checkout")).fields.find((field) => field.triggers);
    expect(edit).toMatchObject({ manager: "kubectl-edit", changedAt: expect.any(String), observed: "1Gi" });
    const shown = JSON.stringify(await planOf("database")) + demo.output();
    for (const value of ["example-password-", btoa("example-password-b"), btoa("example-password-a")]) {
      expect(shown).not.toContain(value);
    }
  });

  test("a second demo on the same folder is refused, even with --reset", async () => {
    const second = spawnDriftgate(["demo", "--port", "0", "--data-dir", dataDir, "--reset"]);
    expect(await second.exited).toBe(2);
    expect(second.output()).toContain("in use by another Driftgate process");
  });

  test("Ctrl-C stops everything, and the next start keeps the decisions and the cluster", async () => {
    const applied = await demo.api.approve(await demo.api.reconciliation({ name: "collector" }));
    const { id, digest } = await demo.api.reconciliation({ name: "checkout" });
    await demo.api.call("POST", `/reconciliations/${id}/reject`, { digest });

    expect(await demo.stop("SIGINT")).toBe(0);
    await untilNothingRunsIn(dataDir);
    demo = await startDemo({ dataDir });

    expect(demo.output()).not.toMatch(/(Installing|Planning) the examples/);
    expect((await demo.api.get(`/reconciliations/${applied.id}`)).state).toBe("applied");
    expect((await demo.api.get(`/reconciliations/${id}`)).state).toBe("rejected");
    const collector = await demo.admin.send("GET", "/api/v1/namespaces/telemetry/services/collector");
    expect(collector.spec.ports.map(({ port }) => port)).toEqual([4317, 4318]);
  });

  test("the gate follows its new port, and an operator's write is held until it is approved", async () => {
    const path = "/apis/apps/v1/namespaces/caches/deployments/session-cache";
    const image = async () => (await demo.admin.send("GET", path)).spec.template.spec.containers[0].image;
    const { id, digest } = await heldWrite();
    expect(await image()).toBe("registry.example/cache:7.2");
    await demo.api.call("POST", `/reconciliations/${id}/approve`, { digest });
    await until("the operator's retry", async () => (await image()) === "registry.example/cache:7.4");
  });

  test("--reset brings back the examples", async () => {
    await demo.stop();
    demo = await startDemo({ dataDir, args: ["--reset"] });
    await heldWrite();
    const items = await until("the discovered drift", async () => {
      const { items } = await demo.api.get("/reconciliations");
      return items.length >= 12 && items;
    });
    expect(items.map(({ state }) => state)).toEqual(Array(12).fill("pending"));
  });

  test("if the control plane dies, the demo says so and ends", async () => {
    process.kill(processesIn(dataDir).find(({ command }) => command.includes("/kube-apiserver ")).pid, "SIGKILL");
    expect(await demo.exited).toBe(2);
    expect(demo.output()).toContain("kube-apiserver ended with SIGKILL");
    await untilNothingRunsIn(dataDir);
  });
});

test("a taken port is said before anything is started", async () => {
  const squatter = createServer().listen(0, "127.0.0.1");
  await once(squatter, "listening");
  const dir = temporaryFolder();
  onTestFinished(() => (squatter.close(), removeFolder(dir)));

  const { port } = squatter.address();
  const demo = spawnDriftgate(["demo", "--port", String(port), "--data-dir", dir]);
  expect(await demo.exited).toBe(2);
  expect(demo.output()).toContain(`Port ${port} on 127.0.0.1 is already in use`);
  expect(existsSync(join(dir, "control-plane"))).toBe(false);
});
