import { expect, test } from "vitest";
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
