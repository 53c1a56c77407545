import { beforeAll, expect, onTestFinished, test, vi } from "vitest";
import { KEPT_VALUES } from "../../lib/kinds/kept";
import { isPerson, roleOf } from "../../lib/kinds/managers";
import { printJson } from "../../lib/manifest/json-text";
import { clean } from "../../lib/plan/clean";
import { merge } from "../../lib/plan/merge/merge";
import { claimsOf } from "../../lib/plan/ownership";
import { builtInKinds, kindOf } from "../kinds/built-in";
import { placedExamples } from "../kinds/examples";
import { sharedCluster } from "../support/shared-cluster";
import { until } from "../support/until";

vi.stubEnv("KUBE_EDITOR", "perl -pi -e s/ClusterFirst/Default/");
const cluster = sharedCluster();
const { admin } = cluster;
let kinds;

beforeAll(async () => {
  kinds = await builtInKinds(admin);
});

/** What controllers that the test cluster lacks would do, by the example's kind and the start of its name. */
const LATER = {
  "PersistentVolumeClaim minimal": async (claim) => {
    await admin.patch(claim, "merge", { spec: { volumeName: "volume" } });
    await admin.patch(claim, "merge", { status: { phase: "Bound" } }, { subresource: "status" });
    const { metadata } = claim;
    const storageClass = {
      apiVersion: "storage.k8s.io/v1",
      kind: "StorageClass",
      metadata: { name: metadata.namespace },
    };
    await admin.create({ ...storageClass, provisioner: "csi.example", allowVolumeExpansion: true });
    onTestFinished(() => admin.delete(storageClass));
    await admin.patch(claim, "merge", { spec: { storageClassName: metadata.namespace } });
    // Admission learns of the class from a cache.
    await until("the claim to grow", () =>
      admin
        .patch(claim, "merge", { spec: { resources: { requests: { storage: "2Gi" } } } })
        .catch((error) => error.status !== 403 && Promise.reject(error)),
    );
  },
  "Pod minimal": ({ metadata }) =>
    admin.send("POST", `/api/v1/namespaces/${metadata.namespace}/pods/minimal/binding`, {
      metadata: { name: "minimal" },
      target: { name: "node" },
    }),
  "ClusterRole full": (role) =>
    admin.patch(role, "merge", { rules: [{ nonResourceURLs: ["/healthz"], verbs: ["get"] }] }),
  "Deployment minimal": (deployment) =>
    admin.patch(deployment, "merge", { spec: { replicas: 0 } }, { subresource: "scale" }),
};

test("each kept value is one that a real object comes to hold", async () => {
  const rows = KEPT_VALUES.flatMap((row) => row.kinds);
  expect(kinds.map(({ groupKind }) => groupKind)).toEqual(expect.arrayContaining(rows));
  const reasons = new Set();
  for (const object of placedExamples(kinds, await cluster.namespace("kept"))) {
    const { groupKind, shape, namespaced } = kindOf(kinds, object);
    // These two would change the discovery that other tests read.
    if (!rows.includes(groupKind) || ["APIService", "CustomResourceDefinition"].includes(object.kind)) continue;
    const created = await admin.create(object, { manager: "helm" });
    const changed = await LATER[`${object.kind} ${object.metadata.name.split("-")[0]}`]?.(created);
    // The aggregation controller would soon empty the role again, so the answer to the write is what counts.
    const observed = changed?.kind === object.kind ? changed : await admin.get(object);
    const desired = clean(object, shape, []).object;
    for (const { reason } of merge({ desired, observed, shape, claims: claimsOf(observed, []) }).differences)
      reasons.add(reason);
    if (!namespaced) await admin.delete(object);
  }
  expect(KEPT_VALUES.filter(({ reason }) => !reasons.has(reason)).map(({ paths }) => paths)).toEqual([]);
});

test("each path of a kept value is in the schema of one of its kinds", () => {
  const step = (shape, name) => (name === "*" ? shape.item() : shape.field(name));
  const exists = (shape, path) => path.match(/"[^"]+"|[\w*]+/g).reduce(step, shape).form !== "open";
  const unknown = KEPT_VALUES.flatMap((row) =>
    row.paths.filter(
      (path) => !kinds.some(({ groupKind, shape }) => row.kinds.includes(groupKind) && exists(shape, path)),
    ),
  );
  expect(unknown).toEqual([]);
});

test.each([
  ["create -f -", "ours"],
  ["apply -f -", "ours"],
  ["apply --server-side --force-conflicts -f -", "ours"],
  ["replace -f -", "hand"],
  ["edit deployment/minimal", "hand"],
  ["set image deployment/minimal app=other", "hand"],
  ['patch deployment/minimal -p {"spec":{"paused":true}}', "hand"],
  ["scale deployment/minimal --replicas=2", "controller"],
  ["label deployment/minimal a=b", "hand"],
  ["annotate deployment/minimal a=b", "hand"],
  ["rollout restart deployment/minimal", "hand"],
])("what kubectl %s writes is %s", async (command, role) => {
  const namespace = await cluster.namespace("managers");
  const deployment = placedExamples(kinds, namespace).find(({ kind }) => kind === "Deployment");
  if (!command.startsWith("create")) await admin.create(deployment);
  const input = printJson({ ...deployment, spec: { ...deployment.spec, minReadySeconds: 5 } });
  await cluster.kubectl(["-n", namespace, ...command.split(" ")], command.endsWith("-f -") ? input : undefined);

  const entries = (await admin.get(deployment)).metadata.managedFields.filter(({ manager }) =>
    manager.startsWith("kubectl"),
  );
  expect(entries.map((entry) => roleOf({ subresource: "", ...entry }, []))).toEqual([role]);
  expect(isPerson(entries[0].manager, role)).toBe(role !== "ours");
});

test("the manager that the server makes up for untracked fields stands for nobody", async () => {
  const object = {
    apiVersion: "v1",
    kind: "ConfigMap",
    metadata: { name: "old", namespace: await cluster.namespace() },
  };
  await admin.create({ ...object, data: { a: "1" } });
  await admin.patch(object, "merge", { metadata: { managedFields: [{}] } });
  const { metadata } = await admin.apply({ ...object, data: { b: "2" } }, { manager: "helm" });
  expect(metadata.managedFields.map((entry) => roleOf({ subresource: "", ...entry }, []))).toEqual(["ours", null]);
});
