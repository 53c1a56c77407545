import { expect, test } from "vitest";
import { configMap, inNamespace, startTestEngine, widget, widgetCrd } from "../support/engine";
import { faultyProxy } from "../support/faulty-proxy";
import { sharedCluster } from "../support/shared-cluster";

const cluster = sharedCluster();
const { admin, kubeconfig } = cluster;
const SEALED = "ENC[AES256_GCM,data:c2Vh/GVk,iv:aXY=,tag:dGFn,type:str]";
const annotated = (object, annotations) => ({ ...object, metadata: { ...object.metadata, annotations } });
const secret = (name, password) => ({ apiVersion: "v1", kind: "Secret", metadata: { name }, stringData: { password } });
const workload = (kind, container, spec = {}) => ({
  apiVersion: "apps/v1",
  kind,
  metadata: { name: "web" },
  spec: {
    replicas: 0,
    selector: { matchLabels: { app: "web" } },
    template: {
      metadata: { labels: { app: "web" } },
      spec: { containers: [{ name: "app", image: "app:1", ...container }] },
    },
    ...spec,
  },
});

/** A pruning source, beside objects that `manager` applied. */
async function start(manager = "helm", objects = [], options = {}) {
  const namespace = await cluster.namespace();
  const gate = await startTestEngine({ kubeconfig, ...options });
  await gate.put("app", { namespace, prune: true });
  for (const object of objects) await admin.apply(inNamespace(namespace, object), { manager });
  return { namespace, gate, live: (object) => admin.get(inNamespace(namespace, object)) };
}

test("an object that becomes encrypted is neither written nor pruned, even if its name is encrypted", async () => {
  const [db, other] = [secret("db", "real"), configMap("other", { a: "1" })];
  const { gate } = await start("helm", [db, other]);
  await gate.push([db, other]);
  expect((await gate.push([secret("db", SEALED), other])).counts).toMatchObject({ skipped: 1, "in-sync": 1 });
  await gate.push([secret(SEALED, SEALED)]);
  expect([(await gate.object("db")).verdict, (await gate.object("other")).verdict]).toEqual(["orphaned", "delete"]);
  const whole = { apiVersion: SEALED, kind: SEALED, metadata: { name: SEALED }, sops: { mac: SEALED } };
  expect((await gate.push([whole, configMap("new", {})])).counts).toMatchObject({ skipped: 1, delete: 0, create: 1 });
  await gate.push([]);
  expect((await gate.object("other")).verdict).toBe("delete");
});

test("a name that Kustomize made from ciphertext does not replace the one that Flux made", async () => {
  const reading = (name, image) => workload("Deployment", { image, envFrom: [{ secretRef: { name } }] });
  const { gate, live } = await start("kustomize-controller", [reading("db-2456789bcd", "app:1")]);
  await gate.push([secret("db-fghkmt2456", SEALED), reading("db-fghkmt2456", "app:2")]);
  await gate.apply("web");
  expect(await live(reading())).toMatchObject(reading("db-2456789bcd", "app:2"));
});

test("what Flux filled in outlasts an update and a recreate", async () => {
  const web = (port, host, tty, path) =>
    workload("Deployment", { tty, ports: [{ containerPort: port }], args: [`--url=https://${host}/${path}`] });
  const site = (host, a) => configMap("site", { url: `https://${host}/`, a }, { immutable: true });
  const { gate, live } = await start("kustomize-controller", [web(80, "shop", false, "v1"), site("shop", "1")]);
  expect((await gate.push([web("${PORT}", "${HOST}", "${TTY}", "v1"), site("${HOST}", "1")])).counts["in-sync"]).toBe(
    2,
  );

  const { counts } = await gate.push([web("${PORT}", "${HOST}", "${TTY}", "v2"), site("${HOST}", "2")]);
  expect(counts).toMatchObject({ update: 1, recreate: 1 });
  for (const name of ["web", "site"]) expect((await gate.apply(name)).state).toBe("applied");
  expect((await live(web())).spec.template.spec.containers).toMatchObject([
    { ports: [{ containerPort: 80 }], args: ["--url=https://shop/v2"] },
  ]);
  expect((await live(site())).data).toEqual(site("shop", "2").data);
  expect((await gate.sources.refresh("app")).counts["in-sync"]).toBe(2);
});

test.each([
  { "kustomize.toolkit.fluxcd.io/ssa": "Merge" },
  { "argocd.argoproj.io/sync-options": "ServerSideApply=true" },
])(
  "with %j, a manifest removes only its own fields, and never deletes another deployer's object",
  async (annotations) => {
    const [dns, web] = [
      configMap("dns", { upstream: "10.0.0.2", cache: "30" }),
      workload("Deployment", { args: ["a"] }),
    ];
    const { gate, live } = await start("helm", [dns, web]);
    const patch = (data) => annotated(configMap("dns", data), annotations);
    const resized = annotated({ ...web, spec: { replicas: 0, minReadySeconds: 5 } }, annotations);
    await gate.push([patch({ cache: "300", own: "1" }), resized]);
    for (const name of ["dns", "web"]) await gate.apply(name);
    expect(await live(web)).toMatchObject({ spec: { ...web.spec, minReadySeconds: 5 } });
    await gate.push([patch({ cache: "300" })]);
    await gate.apply("dns");
    expect((await live(dns)).data).toEqual({ upstream: "10.0.0.2", cache: "300" });
    expect(await gate.object("web")).toMatchObject({ verdict: "orphaned", summary: expect.stringContaining("helm") });

    await admin.patch(await live(dns), "merge", { immutable: true });
    await gate.push([patch({ cache: "1" })]);
    await gate.untilObject("dns", ({ verdict }) => verdict === "invalid");
  },
);

test("a recreate says that claims keep their size, and spares what Helm is told to keep", async () => {
  const spec = (storage) => ({ accessModes: ["ReadWriteOnce"], resources: { requests: { storage } } });
  const set = (size) =>
    workload("StatefulSet", {}, { volumeClaimTemplates: [{ metadata: { name: "data" }, spec: spec(size) }] });
  const claim = (storageClassName) =>
    annotated(
      {
        apiVersion: "v1",
        kind: "PersistentVolumeClaim",
        metadata: { name: "kept" },
        spec: { ...spec("1Gi"), storageClassName },
      },
      { "helm.sh/resource-policy": "keep" },
    );
  const { gate } = await start("helm", [set("1Gi"), claim("slow")]);
  await gate.push([set("2Gi"), claim("fast")]);
  expect((await gate.object("web")).plan.impacts).toContainEqual(
    expect.objectContaining({ kind: "claims-unchanged", message: expect.stringContaining("old size") }),
  );
  expect(await gate.object("kept")).toMatchObject({
    verdict: "invalid",
    summary: expect.stringContaining("helm.sh/resource-policy: keep"),
  });
});

test("a Job with a TTL that went while nothing watched is not run again, unlike one that was cut short", async () => {
  const template = { spec: { restartPolicy: "Never", containers: [{ name: "main", image: "task:1" }] } };
  const spec = { managedBy: "example.com/test", ttlSecondsAfterFinished: 60, template };
  const job = (name) => ({ apiVersion: "batch/v1", kind: "Job", metadata: { name }, spec });
  const { gate, live } = await start();
  await gate.push([job("unseen"), job("cut")]);
  for (const name of ["unseen", "cut"]) await gate.apply(name);
  await admin.delete(await live(job("cut")));
  await gate.untilObject("cut", ({ verdict }) => verdict === "create");
  await gate.stop();
  await admin.delete(await live(job("unseen")));

  const next = await startTestEngine({ kubeconfig, dataDir: gate.dataDir });
  await next.sources.refresh("app");
  expect([(await next.object("unseen")).verdict, (await next.object("cut")).verdict]).toEqual(["skipped", "create"]);
});

test("an aggregated API gets no dry run unless its APIService asks for them, and each approved write once", async () => {
  // A CRD serves the objects, and the proxy presents it as an aggregated API.
  const group = "stand-in.example.com";
  await cluster.installCrd(widgetCrd(group));
  const proxy = await faultyProxy(kubeconfig);
  const annotations = {};
  const service = { metadata: { annotations }, spec: { service: { namespace: "default", name: "widgets" } } };
  proxy.setFault(
    ({ url }, response) => url.endsWith(`/apiservices/v1.${group}`) && response.end(JSON.stringify(service)),
  );
  const writes = () => proxy.requests.filter(({ method, url }) => method !== "GET" && url.includes("/widgets"));

  const { gate } = await start("helm", [], { kubeconfig: proxy.kubeconfigFor() });
  for (const objects of [[widget(group, "w", { size: 1 })], [widget(group, "w", { size: 2 })], []]) {
    await gate.push(objects);
    expect((await gate.object("w")).plan.verified).toBe(false);
    expect((await gate.apply("w")).state).toBe("applied");
  }
  expect(writes().map(({ method }) => method)).toEqual(["POST", "PATCH", "DELETE"]);

  annotations["driftgate.io/dry-run"] = "true";
  const trusting = await start("helm", [], { kubeconfig: proxy.kubeconfigFor() });
  await trusting.gate.push([widget(group, "w", {})]);
  expect((await trusting.gate.object("w")).plan.verified).toBe(true);
});

test("credentials that may not read APIServices still get dry runs of a custom resource", async () => {
  const group = "unlisted.example.com";
  await cluster.installCrd(widgetCrd(group));
  const namespace = await cluster.namespace();
  const user = await cluster.restrictedUser([{ apiGroups: [group], resources: ["widgets"], verbs: ["*"] }], namespace);
  const gate = await startTestEngine({ kubeconfig: user.kubeconfig, namespace });
  await gate.push([widget(group, "w", {})]);
  expect((await gate.object("w")).plan).toMatchObject({ verdict: "create", verified: true });
});
