import { expect, test } from "vitest";
import { parseManifests } from "../manifest/parse";
import { summarise } from "../report/summary";
import { compareObjects } from "./local-plan";

const objects = (text = "") => parseManifests(text).map(({ object }) => object);

function compare(desired, observed, { crds, rules } = {}) {
  const [plan] = compareObjects({ desired: objects(desired), observed: objects(observed), crds: objects(crds), rules });
  const classes = Object.fromEntries(plan.fields.map((field) => [field.path, field.class]));
  const said = [...plan.problems, ...plan.impacts].map(({ message }) => message).join("\n");
  return { ...plan, classes, said };
}

const service = (metadata, spec) =>
  `{apiVersion: v1, kind: Service, metadata: {name: web, ${metadata}}, spec: {${spec}}}`;
const role = (rules) => `{apiVersion: rbac.authorization.k8s.io/v1, kind: Role, metadata: {name: r}, rules: ${rules}}`;

test("defaults and allocations of a pasted object do not trigger, though it has no managedFields", () => {
  const live = "type: ClusterIP, clusterIP: 10.0.0.9, ports: [{port: 80, protocol: TCP, targetPort: 80}]";
  expect(compare(service("", "ports: [{port: 80}]"), service("namespace: shop", live))).toMatchObject({
    verdict: "in-sync",
    verified: false,
    classes: { "spec.type": "defaulted", "spec.clusterIP": "allocated" },
  });
});

test("without managedFields, any other field that only observed has is removed, with a warning", () => {
  const plan = compare(service("", "ports: [{port: 80}]"), service("", "ports: [{port: 80}], externalIPs: [10.0.0.1]"));
  expect(plan.patch).toEqual([{ op: "remove", path: "/spec/externalIPs" }]);
  expect(plan.said).toContain("--show-managed-fields");
});

test("a CRD gives a custom resource its defaults and list keys", () => {
  const item = "{type: object, properties: {name: {type: string}, size: {type: integer, default: 1}}}";
  const list = `{type: array, x-kubernetes-list-type: map, x-kubernetes-list-map-keys: [name], items: ${item}}`;
  const crds = `{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: pools.example.com},
    spec: {group: example.com, names: {kind: Pool}, versions: [{name: v1, schema: {openAPIV3Schema: {type: object, properties: {zones: ${list}}}}}]}}`;
  const pool = (zones) => `{apiVersion: example.com/v1, kind: Pool, metadata: {name: p}, zones: ${zones}}`;
  const sides = [pool("[{name: east}]"), pool("[{name: east, size: 1}]")];

  expect(compare(...sides, { crds }).classes).toEqual({ "zones[name=east].size": "defaulted" });
  expect(compare(...sides)).toMatchObject({ verdict: "update", said: expect.stringContaining("Add its CRD") });
});

test("an object with no counterpart is a create, and a misspelt field is pointed out", () => {
  const plan = compare(service("", "prots: [{port: 80}]"), role("[]"));
  expect(plan.verdict).toBe("create");
  expect(plan.said).toContain("No observed object is Service web.");
  expect(plan.said).toContain("spec.prots is not in the schema, so the API server will refuse it. Did you mean ports?");
});

test("a changed selector is said to need a recreate, although no server refused it", () => {
  const deployment = (app) =>
    `{apiVersion: apps/v1, kind: Deployment, metadata: {name: web}, spec: {selector: {matchLabels: {app: ${app}}}}}`;
  const plan = compare(deployment("new"), deployment("old"));
  expect(plan.said).toContain("spec.selector.matchLabels.app cannot change in place");
  expect(summarise(plan)).toBe("matchLabels.app old → new");
});

test("a role's impacts say which access is gained and lost, wildcards considered", () => {
  const before = role(
    `[{apiGroups: [""], resources: [pods], verbs: ["*"]}, {apiGroups: [batch], resources: [jobs], verbs: [get]}]`,
  );
  const after = role(
    `[{apiGroups: [""], resources: [pods, secrets], verbs: [list, get]}, {apiGroups: [batch], resources: ["*"], verbs: [get]}]`,
  );
  expect(compare(after, before).impacts.map(({ message }) => message)).toEqual([
    "The role gains access: get and list on secrets; get on *.batch.",
    "The role loses access: every verb on pods.",
  ]);
});

test("reshuffling a role's rules triggers, and changes nobody's access", () => {
  const rule = (resources) => `{apiGroups: [""], resources: [${resources}], verbs: [get]}`;
  const plan = compare(role(`[${rule("pods")}, ${rule("secrets")}]`), role(`[${rule("secrets, pods")}]`));
  expect(plan).toMatchObject({ verdict: "update", impacts: [] });
});

test("a binding's impacts name who gains and who loses", () => {
  const binding = (
    subjects,
  ) => `{apiVersion: rbac.authorization.k8s.io/v1, kind: RoleBinding, metadata: {name: b, namespace: shop},
    roleRef: {kind: ClusterRole, name: edit}, subjects: ${subjects}}`;
  const plan = compare(binding("[{kind: ServiceAccount, name: ci}]"), binding("[{kind: Group, name: support}]"));
  expect(plan.impacts.map(({ message }) => message)).toEqual([
    "ServiceAccount shop/ci gains the access of ClusterRole edit.",
    "Group support loses the access of ClusterRole edit.",
  ]);
});

test("a CRD that drops a property or a version says what is lost", () => {
  const version = (name, properties) =>
    `{name: ${name}, served: true, schema: {openAPIV3Schema: {type: object, properties: {${properties}}}}}`;
  const crd = (versions) =>
    `{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: c}, spec: {versions: [${versions}]}}`;
  const plan = compare(
    crd(version("v1", "size: {type: integer}")),
    crd([version("v1beta1", ""), version("v1", "size: {type: integer}, zone: {type: string}")]),
  );
  expect(plan.impacts.map(({ message }) => message)).toEqual([
    "Data may be lost. The schema drops zone, so objects of this kind lose any value there.",
    "The API stops serving v1beta1.",
  ]);
});

test("a volume that turns to the Delete policy warns of data loss", () => {
  const volume = (policy) =>
    `{apiVersion: v1, kind: PersistentVolume, metadata: {name: v}, spec: {persistentVolumeReclaimPolicy: ${policy}}}`;
  expect(compare(volume("Delete"), volume("Retain")).impacts).toMatchObject([{ kind: "data-loss" }]);
  expect(compare(volume("Retain"), volume("Delete")).impacts).toEqual([]);
});

test.each([
  ["spec.ports.name", { kind: "Service" }, "Did you mean spec.ports[*].name?"],
  ["spec.selektor", undefined, "Did you mean spec.selector?"],
  ["spec.template", { kind: "Service" }, "matches nothing in the schema of Service"],
])("a rule on %s is warned of", (path, match, text) => {
  const rules = [{ match, paths: [path], compare: "ignore" }];
  expect(compare(service("", ""), service("", ""), { rules }).said).toContain(text);
});

test("a rule that names no kind is not warned of where a kind merely lacks its field", () => {
  const rules = [{ paths: ["spec.replicas", "spec.selector.*"], compare: "ignore" }];
  expect(compare(service("", ""), service("", ""), { rules }).problems).toEqual([]);
});

test("a summary leads with the image, and names a label that moves in two places once", () => {
  const deployment = (
    version,
  ) => `{apiVersion: apps/v1, kind: Deployment, metadata: {name: web, labels: {v: "${version}"}},
    spec: {template: {metadata: {labels: {v: "${version}"}}, spec: {containers: [{name: app, image: "web:${version}"}]}}}}`;
  expect(summarise(compare(deployment(2), deployment(1)))).toBe(
    "containers[name=app].image web:1 → web:2 and labels.v 1 → 2",
  );
});

test.each([
  ["v1", "Secrets"],
  ["v1/", "Secret"],
  ["v1", "Scret"],
])("the values of a Secret misspelt as %s %s stay hidden", (apiVersion, kind) => {
  const plan = compare(
    `{apiVersion: ${apiVersion}, kind: ${kind}, metadata: {name: s}, stringData: {a: hidden-example}}`,
  );
  expect(plan.desired.stringData).toEqual({ a: "<masked>" });
  expect(JSON.stringify(plan)).not.toContain("hidden-example");
});
