import { expect, onTestFinished, test } from "vitest";
import { connect, widgetCrd } from "../support/connection";
import { answerStatus, faultyProxy } from "../support/faulty-proxy";
import { sharedCluster } from "../support/shared-cluster";
import { until } from "../support/until";

const cluster = sharedCluster();
const { admin } = cluster;
const DEPLOYMENT = { apiVersion: "apps/v1", kind: "Deployment" };

/** The proxy hides CRDs, so that those of other tests cause no reloads. */
async function quietConnection() {
  const proxy = await faultyProxy(cluster.kubeconfig);
  const hideCrds = ({ url }, response) =>
    url.includes("customresourcedefinitions") && answerStatus(response, 403, "no");
  proxy.setFault(hideCrds);
  const count = (path) => proxy.requests.filter(({ url }) => url === path).length;
  return { proxy, hideCrds, count, connection: connect(proxy.kubeconfigFor()) };
}

test("gives scope and schema, and fetches only the schemas in use, once", async () => {
  const { connection, count } = await quietConnection();
  const first = await connection.resolve(DEPLOYMENT);
  expect(first.namespaced).toBe(true);
  expect(first.openApi.components.schemas).toHaveProperty(["io.k8s.api.apps.v1.Deployment"]);
  await connection.reloadCatalog();
  expect((await connection.resolve(DEPLOYMENT)).openApi).toBe(first.openApi);
  expect([count("/openapi/v3/apis/apps/v1"), count("/openapi/v3/api/v1")]).toEqual([1, 0]);
  expect((await connection.resolve({ apiVersion: "v1", kind: "Namespace" })).namespaced).toBe(false);
});

test.each([
  ["batch/v1beta1", "CronJob", ["batch/v1"]],
  ["extensions/v1beta1", "Ingress", ["networking.k8s.io/v1"]],
  ["serving.knative.dev/v1", "Service", []],
  ["../../api/v1", "Secrets", []],
])("names what is served in place of %s %s", async (apiVersion, kind, alternatives) => {
  expect(await connect(cluster.kubeconfig).resolve({ apiVersion, kind })).toEqual({ kind: "unserved", alternatives });
});

test("a thousand objects of a missing kind cost one reload", async () => {
  const { connection, count } = await quietConnection();
  await connection.resolve(DEPLOYMENT);
  const { type } = widgetCrd();
  for (let n = 0; n < 1000; n++) expect((await connection.resolve(type)).kind).toBe("unserved");
  expect(count("/apis")).toBe(2);
});

test("announces a CRD that is added, changed and removed", async () => {
  const { crd, properties, type } = widgetCrd();
  const connection = connect(cluster.kubeconfig);
  let announced = await connection.resolve(type);
  expect(announced.kind).toBe("unserved");
  connection.onChange(async () => (announced = await connection.resolve(type)));

  await admin.apply(crd);
  await until("the new kind", () => announced.openApi);
  properties.colour = { type: "string" };
  await admin.apply(crd);
  await until("the new field", () => JSON.stringify(announced).includes('"colour"'));
  await admin.delete(crd);
  await until("the kind to go", () => announced.kind === "unserved");
});

test("waits for the schema of a CRD that was just established", async () => {
  const { crd, type } = widgetCrd();
  const { proxy, hideCrds, connection } = await quietConnection();
  await cluster.installCrd(crd);
  onTestFinished(() => admin.delete(crd));
  let lagging = 2;
  proxy.setFault((incoming, response) =>
    incoming.url === "/openapi/v3" && lagging-- > 0 ? response.end('{"paths":{}}') : hideCrds(incoming, response),
  );
  expect(JSON.stringify((await connection.resolve(type)).openApi)).toContain('"kind":"Widget"');
});

test("a schema that cannot be read is a failure, whose end is announced", async () => {
  const { proxy, hideCrds, connection } = await quietConnection();
  proxy.setFault((incoming, response) =>
    incoming.url.endsWith("v3/apis/apps/v1") ? answerStatus(response, 503, "busy") : hideCrds(incoming, response),
  );
  expect(await connection.resolve(DEPLOYMENT)).toEqual({ kind: "failed", message: expect.stringContaining("busy") });
  const events = [];
  connection.onChange((what) => events.push(what));
  proxy.setFault(hideCrds);
  await connection.reloadCatalog();
  expect(events).toContain("catalog");
  expect((await connection.resolve(DEPLOYMENT)).kind).toBe("served");
});
