import { V1ObjectMeta } from "@kubernetes/client-node";
import { applyPatch } from "fast-json-patch";
import { describe, expect, test } from "vitest";
import { plan } from "./plan";

const configMap = (data, metadata = {}) => ({
  apiVersion: "v1",
  kind: "ConfigMap",
  metadata: { name: "a", ...metadata },
  data,
});
const live = (object, manager?, fieldsV1?) => ({
  ...object,
  metadata: {
    ...object.metadata,
    namespace: "shop",
    resourceVersion: "7",
    managedFields: manager && [{ manager, operation: "Update", time: new Date(0), fieldsV1 }],
  },
});
const triggersOf = ({ fields }) =>
  fields.filter((field) => field.triggers).map((field) => `${field.path} ${field.class}`);
const GUARD = { op: "replace", path: "/metadata/resourceVersion", value: "7" };

test("a dropped field is removed for its manager, and a misnamed manager is warned of", () => {
  const observed = live(configMap({ a: "1", b: "2" }), "mine", { "f:data": { "f:a": {}, "f:b": {} } });
  const desired = configMap({ a: "1" });
  expect(plan({ desired, observed, fieldManager: ["new", "mine"] })).toMatchObject({
    patch: [GUARD, { op: "remove", path: "/data/b" }],
    problems: [],
  });
  expect(plan({ desired, observed, fieldManager: "mien" })).toMatchObject({
    verdict: "in-sync",
    problems: [{ message: expect.stringContaining("the fields of mine stay") }],
  });
});

test("without managedFields, the previous object says which fields are the caller's", () => {
  const [desired, observed] = [configMap({ a: "1" }), live(configMap({ a: "1", b: "2", theirs: "3" }))];
  expect(triggersOf(plan({ desired, observed, previous: configMap({ a: "1", b: "2" }) }))).toEqual(["data.b removed"]);
  expect(triggersOf(plan({ desired, observed }))).toEqual(["data.b removed", "data.theirs removed"]);
});

test("a Secret's values are in what is sent, and nowhere else", () => {
  const secret = (rest) => ({ apiVersion: "v1", kind: "Secret", metadata: { name: "a" }, ...rest });
  const desired = secret({ stringData: { password: "the-new-one" } });
  const observed = live(secret({ data: { password: btoa("the-old-one") } }));
  const { patch, ...shown } = plan({ desired, observed });
  const { object, ...shownOfCreate } = plan({ desired, observed: null });
  expect(applyPatch(structuredClone(observed), patch).newDocument.data).toEqual({ password: btoa("the-new-one") });
  expect(object.data).toEqual({ password: btoa("the-new-one") });
  expect(shown.fields).toMatchObject([{ observed: "<masked>", desired: "<masked, changed>" }]);
  for (const value of ["the-new-one", "the-old-one"].flatMap((text) => [text, btoa(text)])) {
    expect(JSON.stringify([shown, shownOfCreate])).not.toContain(value);
  }
});

test("annotations that are meant for deployers do not stop an operator", () => {
  const desired = configMap({}, { annotations: { "helm.sh/hook": "pre-install" } });
  expect(plan({ desired, observed: null })).toMatchObject({ verdict: "create", object: desired });
});

test("an expired rule is left out", () => {
  const under = (expiresAt) =>
    plan({
      desired: configMap({ a: "1" }),
      observed: live(configMap({ a: "2" })),
      rules: [{ compare: "ignore", paths: ["data.a"], expiresAt }],
    }).verdict;
  expect([under("2001-01-01T00:00:00Z"), under("2999-01-01T00:00:00Z")]).toEqual(["update", "in-sync"]);
});

describe("a client's models", () => {
  test("class instances, toJSON and undefined members are data, and a list item needs no kind", () => {
    const metadata = Object.assign(new V1ObjectMeta(), { name: "a", labels: undefined });
    const desired = { toJSON: () => ({ ...configMap({ a: "1", b: undefined }), metadata }) };
    const observed = { ...live(configMap({ a: "1" })), apiVersion: undefined, kind: undefined };
    expect(plan({ desired, observed })).toEqual({ verdict: "in-sync", fields: [], impacts: [], problems: [] });
  });

  test("a Date equals what the server stores of it", () => {
    const node = (timeAdded) => ({
      apiVersion: "v1",
      kind: "Node",
      metadata: { name: "a" },
      spec: { taints: [{ key: "k", effect: "NoExecute", timeAdded }] },
    });
    const desired = node(new Date("2026-01-02T03:04:05.678Z"));
    expect(plan({ desired, observed: live(node("2026-01-02T03:04:05Z")) }).fields).toEqual([]);
  });

  test("a CRD's renamed keywords count, and a user's keys that look renamed stay", () => {
    const item = { type: "object", properties: { name: { type: "string" } } };
    const properties = {
      size: { type: "integer", _default: 3 },
      parts: { type: "array", items: item, x_kubernetes_list_type: "map", x_kubernetes_list_map_keys: ["name"] },
      _from: { type: "string" },
    };
    const openAPIV3Schema = { type: "object", properties: { spec: { type: "object", properties } } };
    const crd = {
      spec: { group: "x.example", names: { kind: "X" }, versions: [{ name: "v1", schema: { openAPIV3Schema } }] },
    };
    const x = (spec) => ({ apiVersion: "x.example/v1", kind: "X", metadata: { name: "a" }, spec });
    const desired = x({ _from: "here", parts: [{ name: "a" }, { name: "b" }] });
    const result = plan({ desired, observed: live(x({ size: 3, parts: [{ name: "a" }] })), crd });
    expect(triggersOf(result).sort()).toEqual(["spec._from added", "spec.parts[name=b] added"]);
  });
});

const cycle = {};
cycle.self = cycle;
const ingress = [{ from: [], _from: [] }];

test.each([
  [{ observed: undefined }, "observed: Invalid input: expected the live object, or null"],
  [{ observed: { body: {} } }, "observed has no metadata.name"],
  [{ observed: configMap({}) }, "observed has no metadata.resourceVersion"],
  [{ observed: live(configMap({}, { name: "b" })) }, "observed is ConfigMap shop/b, but desired is ConfigMap a"],
  [{ observed: { ...live(configMap({})), apiVersion: "v2" } }, "Read it as v1"],
  [{ previous: { ...configMap({}), kind: "Secret" } }, "previous is Secret a"],
  [{ desired: { metadata: { name: "a" } } }, "desired.apiVersion"],
  [{ desired: configMap({ a: Buffer.from("x") }) }, "desired.data.a is of type Uint8Array"],
  [{ desired: configMap(new Map()) }, "desired.data is of type Map"],
  [{ desired: configMap({ a: NaN }) }, "desired.data.a is not a finite number"],
  [{ desired: configMap({ a: [undefined] }) }, "desired.data.a[0] is of type Undefined"],
  [{ desired: configMap(cycle) }, "holds a cycle"],
  [
    { desired: { ...configMap(), apiVersion: "networking.k8s.io/v1", kind: "NetworkPolicy", spec: { ingress } } },
    "both _from and from",
  ],
  [{ rules: [{ compare: "ignroe", paths: ["a"] }] }, "rules[0].compare"],
  [{ rules: [{ compare: "exact", paths: ["a["] }] }, "rules[0].paths[0]"],
  [{ rules: [{ compare: "ignore" }] }, "needs paths or managers"],
  [{ crd: { spec: {} } }, "crd has no schema for ConfigMap of v1"],
  [{ fieldmanager: "mine" }, '"fieldmanager"'],
])("bad input %# is refused: $1", (input, message) => {
  const call = () => plan({ desired: configMap({}), observed: null, ...input });
  expect(call).toThrow(TypeError);
  expect(call).toThrow(message);
});
