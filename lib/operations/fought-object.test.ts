import { load } from "js-yaml";
import { expect, test } from "vitest";
import { noting } from "../manifest/provenance";
import { bundledShape } from "../plan";
import { compareTexts } from "./compare";
import { textsOf } from "./fought-object";

const FIGHT = { type: "no-op", writers: [{ user: "system:serviceaccount:ops:keeper", manager: null }] };
const entry = (manager, fieldsV1) => ({ manager, operation: "Update", fieldsV1 });
const live = (kind, content, managedFields, annotations) => ({
  ...{ apiVersion: "v1", kind, ...content },
  metadata: { name: "web", namespace: "shop", uid: "1", annotations, managedFields },
});
const textsFor = (object, manifests = []) => textsOf(FIGHT, object, bundledShape(object), manifests);
const compared = ({ observed, likely }) =>
  compareTexts({ observed, desired: likely.desired, operator: likely.manager });

test("Desired is what the writer's manager owns, less the defaults that its update caused", async () => {
  const port = { ".": {}, "f:port": {}, "f:protocol": {}, "f:targetPort": {} };
  const spec = { ports: [{ port: 80, protocol: "TCP", targetPort: 80 }], sessionAffinity: "None", type: "ClusterIP" };
  const owned = {
    "f:ports": { ".": {}, 'k:{"port":80,"protocol":"TCP"}': port },
    "f:sessionAffinity": {},
    "f:type": {},
  };
  const managers = [
    entry("notes", { "f:metadata": { "f:annotations": { "f:a": {} } } }),
    entry("manager", { "f:spec": owned }),
  ];
  const texts = textsFor(live("Service", { spec }, managers, { a: "b" }));

  expect(texts.likely.manager).toBe("manager");
  expect(load(texts.likely.desired)).toEqual({
    ...{ apiVersion: "v1", kind: "Service", metadata: { name: "web", namespace: "shop" } },
    spec: { ports: [{ port: 80 }] },
  });
  const { items, loops } = await compared(texts);
  expect(items[0].verdict).toBe("in-sync");
  expect(loops[0].map(({ cause }) => cause)).toContain("defaults");
});

test("a manager that is named like the user goes before one that owns more", () => {
  const managers = [
    entry("helm", { "f:data": { "f:a": {}, "f:b": {} } }),
    entry("keeper", { "f:data": { "f:c": {} } }),
  ];
  const { likely } = textsFor(live("ConfigMap", { data: { a: "1", b: "2", c: "3" } }, managers));
  expect([likely.manager, load(likely.desired).data]).toEqual(["keeper", { c: "3" }]);
});

test("a Secret is masked on both sides, and still compares", async () => {
  const copy = { "kubectl.kubernetes.io/last-applied-configuration": '{"stringData":{"key":"earlier-value"}}' };
  const managers = [entry("keeper", { "f:data": { "f:key": {} }, "f:type": {} })];
  const texts = textsFor(live("Secret", { type: "Opaque", data: { key: btoa("present-value") } }, managers, copy));
  expect(JSON.stringify(texts)).not.toMatch(new RegExp(`-value|${btoa("present-value").slice(0, 12)}`));
  expect((await compared(texts)).items[0].verdict).toBe("in-sync");
});

test("so is what a chart took from a Secret", () => {
  const object = live("ConfigMap", { data: { url: "db://present-value" } }, [
    entry("keeper", { "f:data": { "f:url": {} } }),
  ]);
  const texts = textsFor(object, [noting(object, { secret: [["data", "url"]] })]);
  expect(JSON.stringify(texts)).not.toContain("present-value");
  expect(load(texts.observed).data).toEqual({ url: "<masked>" });
});
