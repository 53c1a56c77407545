import { beforeAll, expect, test } from "vitest";
import { DATA_HOLDERS, MUTABLE_PARTS, NEVER_RECREATED, REFUSAL_ALIASES } from "../../lib/kinds/recreation";
import { SHARED_LISTS, UNIONS, UNORDERED_LISTS } from "../../lib/kinds/structure";
import { WORKLOADS } from "../../lib/kinds/workloads";
import { isEmpty } from "../../lib/manifest/json";
import { builtInKinds, fieldsOf, kindOf, structsIn, withValue } from "../kinds/built-in";
import { placedExamples } from "../kinds/examples";
import { sharedCluster } from "../support/shared-cluster";

const cluster = sharedCluster();
const { admin } = cluster;
let kinds, namespace, examples, structs;

beforeAll(async () => {
  [kinds, namespace] = [await builtInKinds(admin), await cluster.namespace("tables")];
  examples = placedExamples(kinds, namespace);
  structs = examples.flatMap((object) =>
    structsIn(object, kindOf(kinds, object).shape).map((struct) => ({ ...struct, object })),
  );
});

const example = (kind, name) => examples.find((object) => object.kind === kind && object.metadata.name === name);
const collection = (object) => kindOf(kinds, object).path(namespace);
const tryCreate = (object) => admin.send("POST", `${collection(object)}?dryRun=All`, object);

/** The fields that the server names in refusing a request as invalid. None if it accepts it. */
const refusedFields = (request) =>
  request.then(
    () => [],
    (error) => (error.status === 422 ? error.body.details.causes.map(({ field }) => field) : Promise.reject(error)),
  );

/** A patch has no resource version, so controllers cannot make it conflict. */
function tryChange(object, path, value) {
  const patch = [{ op: "add", path: `/${path.replaceAll("[*]", ".0").replaceAll(".", "/")}`, value }];
  const url = `${collection(object)}/${object.metadata.name}?dryRun=All`;
  return refusedFields(admin.send("PATCH", url, patch, "application/json-patch+json"));
}

test.each(Object.entries(UNIONS))("%s refuses two members at once", async (type, union) => {
  const uses = structs.filter(({ shape }) => shape.type === type);
  const { fieldNames } = uses[0].shape;
  const members =
    "by" in union ? Object.values(union.members) : fieldNames.filter((name) => !union.shared.includes(name));
  expect(fieldNames).toEqual(expect.arrayContaining(union.shared ?? [union.by, ...members]));

  // No example has a URL, since a stored one could be dialled.
  const samples = new Map([
    ["url", "https://hooks.example/"],
    ...uses.flatMap(({ value }) => Object.entries(value).filter(([, member]) => !isEmpty(member))),
  ]);
  const excludes = (value, member) =>
    "by" in union
      ? union.members[value[union.by]] !== member
      : members.some((other) => other !== member && !isEmpty(value[other]));
  const tried = members.filter((member) => samples.has(member));
  let refusals = 0;
  for (const member of tried) {
    const use = uses.find(({ value }) => value[member] === undefined && excludes(value, member));
    if (!use) continue;
    const both = withValue(use.object, [...use.keys, member], samples.get(member));
    expect(await refusedFields(tryCreate(both)), member).not.toEqual([]);
    refusals++;
  }
  expect(refusals).toBeGreaterThan(0);
});

test("unordered and shared lists are lists, and shared ones are atomic with the keys named", () => {
  const fields = fieldsOf(kinds);
  for (const row of UNORDERED_LISTS) expect(fields.get(row)?.form, row).toBe("list");
  for (const [row, keys] of Object.entries(SHARED_LISTS)) {
    expect(fields.get(row), row).toMatchObject({ form: "list", atomic: true });
    expect(fields.get(row).item().fieldNames).toEqual(expect.arrayContaining(keys));
  }
});

test("the workloads are the kinds whose spec holds a pod template", () => {
  const templateIn = (shape, path) =>
    shape.type === "core.PodTemplateSpec"
      ? [path]
      : shape.fieldNames.flatMap((name) => templateIn(shape.field(name), [...path, name]));
  const found = kinds.flatMap(({ groupKind, shape }) => {
    const spec = shape.field("spec");
    const onChange = spec.declares("strategy") || spec.declares("updateStrategy") ? "rolls" : "new-pods-only";
    const hasReplicas = spec.declares("replicas");
    return templateIn(spec, ["spec"]).map((template) => [groupKind, { template, onChange, hasReplicas }]);
  });
  expect(WORKLOADS).toEqual(Object.fromEntries(found));
});

test("the kinds that a recreate treats specially exist", () => {
  const named = Object.keys({ ...NEVER_RECREATED, ...DATA_HOLDERS });
  expect(kinds.map(({ groupKind }) => groupKind)).toEqual(expect.arrayContaining(named));
});

const CHANGES = {
  "StatefulSet.apps": {
    "spec.replicas": 2,
    "spec.ordinals": { start: 1 },
    "spec.template": { metadata: { labels: { app: "full" } }, spec: { containers: [{ name: "b", image: "b" }] } },
    "spec.updateStrategy": { type: "OnDelete" },
    "spec.minReadySeconds": 5,
    "spec.revisionHistoryLimit": 2,
    "spec.persistentVolumeClaimRetentionPolicy": { whenScaled: "Delete" },
    "spec.serviceName": "other",
    "spec.podManagementPolicy": "Parallel",
    "spec.volumeClaimTemplates": [],
  },
  Pod: {
    "spec.containers[*].image": "other",
    "spec.initContainers[*].image": "other",
    "spec.activeDeadlineSeconds": 60,
    "spec.containers[*].args": ["other"],
    "spec.hostname": "other",
  },
};

test.each(Object.entries(MUTABLE_PARTS))(
  "a %s refuses all of spec, except for its mutable parts",
  async (kind, parts) => {
    const object = await admin.create(example(kind.split(".")[0], "full"));
    expect(Object.keys(CHANGES[kind])).toEqual(expect.arrayContaining(parts));
    for (const [path, value] of Object.entries(CHANGES[kind])) {
      expect(await tryChange(object, path, value), path).toEqual(parts.includes(path) ? [] : ["spec"]);
    }
  },
);

const inZone = (zone) => ({
  required: { nodeSelectorTerms: [{ matchExpressions: [{ key: "zone", operator: "In", values: [zone] }] }] },
});
const ALIASED_CHANGES = {
  "spec.clusterIPs": ["Service", "spec.clusterIP", "None"],
  "spec.attachedRequired": ["CSIDriver", "spec.attachRequired", false],
  nodeAffinity: ["PersistentVolume", "spec.nodeAffinity", inZone("west"), { nodeAffinity: inZone("east") }],
  volumeMode: ["PersistentVolume", "spec.volumeMode", "Block"],
  "spec.persistentvolumesource": ["PersistentVolume", "spec.hostPath", { path: "/other" }],
};

test.each(Object.entries(REFUSAL_ALIASES))("the server refuses a change under the name %s", async (alias, fields) => {
  const [kind, path, value, before] = ALIASED_CHANGES[alias];
  const minimal = examples.find((object) => object.kind === kind && object.metadata.name.startsWith("minimal"));
  const metadata = { ...minimal.metadata, name: `${namespace}-${alias.toLowerCase().slice(-8)}` };
  const object = await admin.create({ ...minimal, metadata, spec: { ...minimal.spec, ...before } });
  const named = await tryChange(object, path, value);
  expect(named.map((field) => field.replace("[0]", ""))).toEqual([alias]);
  expect(fields).toContain(path);
});
