import { afterAll, beforeAll, expect, test } from "vitest";
import { withoutBookkeepingAnnotations } from "../../lib/manifest/bookkeeping";
import { equal } from "../../lib/manifest/json";
import { printJson } from "../../lib/manifest/json-text";
import { builtInKinds, kindOf } from "../kinds/built-in";
import { placedExamples } from "../kinds/examples";
import { startServe } from "../support/driftgate";
import { startTestCluster } from "../support/test-cluster";

const NOT_WRITTEN_BY_USERS = {
  Event: "Components report events.",
  "Event.events.k8s.io": "Components report events.",
  "ControllerRevision.apps": "Workload controllers keep their history in it.",
  "CertificateSigningRequest.certificates.k8s.io": "It is a request, which the control plane deletes once answered.",
  "IPAddress.networking.k8s.io": "The API server records a Service's address in it.",
  "CSINode.storage.k8s.io": "The kubelet writes it.",
  "CSIStorageCapacity.storage.k8s.io": "A storage driver publishes it.",
  "VolumeAttachment.storage.k8s.io": "The attach controller writes it.",
  "ResourceSlice.resource.k8s.io": "A device driver publishes it.",
};

let cluster, admin, kinds;
const oneByOne = (write) => async (objects) => {
  for (const object of objects) await write(object);
};
const INSTALLERS = {
  "a plain create, as Helm 3 does": oneByOne((object) => admin.create(object, { manager: "helm" })),
  "server-side apply": oneByOne((object) => admin.apply(object, { manager: "kubectl" })),
  "client-side kubectl apply": (items) =>
    cluster.kubectl(["apply", "-f", "-"], items.map((item) => printJson(item)).join("\n")),
};
const servers = {};

beforeAll(async () => {
  // Nodes, address ranges and APIServices reach the whole cluster, so this one is not shared.
  cluster = await startTestCluster();
  admin = cluster.admin;
  kinds = await builtInKinds(admin);
  const reader = await cluster.restrictedUser([
    { apiGroups: ["*"], resources: ["*"], verbs: ["get", "list", "watch"] },
  ]);
  servers["read-only"] = await startServe({ kubeconfig: reader.kubeconfig });
  servers.writing = await startServe({ kubeconfig: cluster.kubeconfig });
});
afterAll(async () => {
  await Promise.all(Object.values(servers).map((server) => server.stop()));
  await cluster?.stop();
});

test("each built-in kind has a minimal and a full example, or a reason to have none", () => {
  const examples = placedExamples(kinds, "any");
  const has = (groupKind, size) =>
    examples.some((object) => kindOf(kinds, object).groupKind === groupKind && object.metadata.name.includes(size));
  const lacking = kinds.map(({ groupKind }) => groupKind).filter((kind) => !has(kind, "minimal") || !has(kind, "full"));
  expect(lacking.sort()).toEqual(Object.keys(NOT_WRITTEN_BY_USERS).sort());
});

test.each(Object.keys(INSTALLERS))("every example is in sync after %s", { timeout: 180_000 }, async (how) => {
  const namespace = await cluster.namespace("kinds");
  const objects = placedExamples(kinds, namespace);
  // A LimitRange goes last, or admission would give the Pods resources that are rightly foreign.
  await INSTALLERS[how](objects.toSorted((a, b) => (a.kind === "LimitRange") - (b.kind === "LimitRange")));

  const faults = [];
  for (const [credentials, { api }] of Object.entries(servers)) {
    await api.push(namespace, objects);
    const { items } = await api.get(`/objects?source=${namespace}&limit=1000`);
    expect(items).toHaveLength(objects.length);
    for (const { kind, name, plan } of await Promise.all(items.map(({ id }) => api.get(`/objects/${id}`)))) {
      faults.push(...faultsOf(plan).map((fault) => `${credentials}: ${kind} ${name}: ${fault}`));
    }
    await api.call("DELETE", `/sources/${namespace}`);
  }
  expect(faults).toEqual([]);
});

function faultsOf({ verdict, verified, fields, desired, observed, problems }) {
  if (verdict !== "in-sync" || !verified) {
    const triggering = fields.filter((field) => field.triggers).map((field) => `${field.class} ${field.path}`);
    return [`${verdict}: ${triggering.join(", ") || printJson(problems)}`];
  }
  // Nobody else wrote to these objects, so a foreign field that has no manager is a default that was not recognised.
  const unexplained = fields.filter((field) => field.class === "foreign" && !field.manager);
  const listed = fields.flatMap(({ path }) => namesIn(path).join("/"));
  const unlisted = differing(...[desired, observed].map(withUserAnnotations), []).filter(
    (path) =>
      !BOOKKEEPING.test(path) &&
      !listed.some((field) => `${path}/`.startsWith(`${field}/`) || field.startsWith(`${path}/`)),
  );
  return [...unexplained.map(({ path }) => `unexplained ${path}`), ...unlisted.map((path) => `unlisted ${path}`)];
}

const BOOKKEEPING = /^metadata\/(uid|generation|creationTimestamp)$/;

/** Bookkeeping annotations are never listed, and neither is the map that exists only to hold them. */
function withUserAnnotations(object) {
  const { metadata } = withoutBookkeepingAnnotations(object);
  return { ...object, metadata: { annotations: {}, ...metadata } };
}

/** The field names of a printed path, without its list items. */
function namesIn(path) {
  return [...path.matchAll(/\["([^"]*)"\]|\[[^\]]*\]|([^.[]+)/g)].flatMap(([, quoted, plain]) => quoted ?? plain ?? []);
}

/** Where two values differ, by a comparison that knows nothing of Kubernetes. Go prints some absent fields as null. */
function differing(one, other, names) {
  if (equal(one ?? null, other ?? null)) return [];
  if (![one, other].every((value) => value && typeof value === "object")) return [names.join("/")];
  return Object.keys({ ...one, ...other }).flatMap((key) =>
    differing(one[key], other[key], Array.isArray(one) ? names : [...names, key]),
  );
}
