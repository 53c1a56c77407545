import { expect, test } from "vitest";
import { packRelease } from "../sources/helm-record-form";
import { compareTexts } from "./compare";

const pool = (spec) => JSON.stringify({ apiVersion: "example.com/v1", kind: "Pool", metadata: { name: "p" }, spec });
const nested = (depth, leaf) => (depth === 0 ? { leaf } : { next: nested(depth - 1, leaf) });
const crdWith = (spec) =>
  JSON.stringify({
    apiVersion: "apiextensions.k8s.io/v1",
    kind: "CustomResourceDefinition",
    metadata: { name: "pools.example.com" },
    spec: {
      group: "example.com",
      names: { kind: "Pool" },
      versions: [{ name: "v1", schema: { openAPIV3Schema: { type: "object", properties: { spec } } } }],
    },
  });

test.each(["desired", "observed", "crd", "rules"])("aliases that multiply are refused in %s", async (input) => {
  const levels = Array.from({ length: 60 }, (_, level) => `l${level + 1}: &l${level + 1} [*l${level}, *l${level}]`);
  const text = ["apiVersion: v1", "kind: ConfigMap", "metadata: {name: a}", "l0: &l0 x", ...levels].join("\n");
  await expect(compareTexts({ desired: pool({}), observed: pool({}), [input]: text })).rejects.toMatchObject({
    problem: { input, detail: expect.stringContaining("Aliases expand") },
  });
});

// `custom` is the name under which a pasted CRD's own schema is kept.
test.each([
  ["refers to itself", { $ref: "#/components/schemas/custom" }],
  ["is all of itself", { allOf: [{ $ref: "custom" }, { $ref: "custom" }] }],
  ["holds itself by default", { properties: { next: { $ref: "custom", default: {} } }, default: {} }],
  ["refers to what does not exist", { $ref: "missing.json" }],
  ["has a pattern that backtracks", { properties: { name: { type: "string", pattern: "^(a+)+$" } } }],
])("a schema that %s is followed only as far as the object goes", async (_, schema) => {
  const side = (leaf) => pool({ name: `${"a".repeat(200)}!`, ...nested(50, leaf) });
  const { items } = await compareTexts({ desired: side(2), observed: side(1), crd: crdWith(schema) });
  expect(items).toMatchObject([{ verdict: "update", patch: [{ path: `/spec${"/next".repeat(50)}/leaf`, value: 2 }] }]);
});

const owning = (manager, spec) => ({ manager, operation: "Update", fieldsV1: { "f:spec": spec } });

test("it explains why the user's own operator would keep writing", async () => {
  const port = 'k:{"port":80,"protocol":"TCP"}';
  const service = (spec, managedFields) =>
    JSON.stringify({ apiVersion: "v1", kind: "Service", metadata: { name: "web", managedFields }, spec });
  const ports = [80, 81].map((number) => ({ port: number }));
  const desired = service({ ports: [ports[0]], externalName: "now", sessionAffinity: "None", selector: { a: "b" } });
  const observed = service(
    { ports, externalName: "then", sessionAffinity: "ClientIP", type: "ClusterIP", loadBalancerIP: "192.0.2.1" },
    [
      owning("mine", { "f:externalName": {}, "f:ports": { [port]: {}, [port.replace("80", "81")]: {} } }),
      owning("theirs", { "f:sessionAffinity": {}, "f:loadBalancerIP": {} }),
    ],
  );

  const plain = await compareTexts({ desired, observed });
  expect(plain).toMatchObject({ managers: ["mine", "theirs"], loops: undefined });
  const { loops } = await compareTexts({ desired, observed, operator: "mine" });
  expect(loops[0]).toMatchObject([
    { cause: "contested", paths: ["spec.sessionAffinity"], message: expect.stringMatching(/^theirs .* mine/) },
    { cause: "unsteady", paths: ["spec.ports[port=81,protocol=TCP]", "spec.externalName"] },
    { cause: "missing", paths: ["spec.selector"] },
    { cause: "overwrites", paths: ["spec.loadBalancerIP"] },
    { cause: "defaults", paths: ["spec.type"] },
  ]);
  expect((await compareTexts({ desired, observed: desired, operator: "mine" })).loops).toMatchObject([
    [{ cause: "none" }],
  ]);
});

test("Helm's records, pasted beside an object, tell a rollback from a new value", async () => {
  const record = async (revision, status, description, size) => ({
    ...{ apiVersion: "v1", kind: "Secret" },
    metadata: { name: `v${revision}`, labels: { owner: "helm", name: "shop", version: `${revision}`, status } },
    data: { release: await packRelease("Secret", { info: { description }, manifest: pool({ size }) }) },
  });
  const live = JSON.parse(pool({ size: 1 }));
  live.metadata.annotations = { "meta.helm.sh/release-name": "shop", "meta.helm.sh/release-namespace": "shop" };
  live.metadata.managedFields = [owning("helm", { "f:size": {} })];
  const classOf = async (size, ...records) => {
    const observed = [live, ...(await Promise.all(records))].map((object) => JSON.stringify(object)).join("\n---\n");
    return (await compareTexts({ desired: pool({ size }), observed })).items[0].fields[0].class;
  };
  const rolledBack = [record(2, "failed", "Upgrade failed", 2), record(3, "deployed", "Rollback to 1", 1)];

  expect(await classOf(2, ...rolledBack)).toBe("drifted");
  expect(await classOf(3, ...rolledBack)).toBe("changed");
  expect(await classOf(2, record(1, "deployed", "Install complete", 1), rolledBack[0])).toBe("changed");
});
