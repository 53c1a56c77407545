import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { startServe } from "../support/driftgate";
import { sharedCluster } from "../support/shared-cluster";
import { startWebhook } from "../support/webhook";

const cluster = sharedCluster();
const POD = "/spec/template/spec";
const STAMP = "example.com/stamped-at";
const SPOT = { key: "spot", operator: "Exists" };

const stampWith = (now) => (object) => [
  { op: "add", path: "/metadata/annotations", value: { ...object.metadata.annotations, [STAMP]: now() } },
];
let ticks = 0;

/** Each is idempotent, as real webhooks are, and says how to tell that its part is there. */
const MUTATIONS = {
  "rewrites-images": {
    patch: ({ spec }) =>
      spec.template.spec.containers.map(({ image }, index) => ({
        op: "replace",
        path: `${POD}/containers/${index}/image`,
        value: image.replace(/^registry\./, "mirror."),
      })),
    isThere: ({ spec }) => spec.template.spec.containers[0].image.startsWith("mirror."),
  },
  "injects-a-container": {
    patch: (object) =>
      MUTATIONS["injects-a-container"].isThere(object)
        ? []
        : [{ op: "add", path: `${POD}/containers/0`, value: { name: "proxy", image: "mirror.example/proxy:1" } }],
    isThere: ({ spec }) => spec.template.spec.containers.some(({ name }) => name === "proxy"),
  },
  "injects-a-toleration": {
    patch: (object) =>
      MUTATIONS["injects-a-toleration"].isThere(object)
        ? []
        : [{ op: "add", path: `${POD}/tolerations`, value: [...(object.spec.template.spec.tolerations ?? []), SPOT] }],
    isThere: ({ spec }) => spec.template.spec.tolerations?.some(({ key }) => key === SPOT.key),
  },
  "stamps-a-time": {
    patch: stampWith(() => `${new Date().toISOString()}#${ticks++}`),
    isThere: ({ metadata }) => /^\d{4}-/.test(metadata.annotations[STAMP]),
  },
  "stamps-the-second": {
    patch: stampWith(() => new Date().toISOString().slice(0, 19)),
    isThere: ({ metadata }) => /^\d{4}-/.test(metadata.annotations[STAMP]),
  },
};

function workload(kind, { labels, annotations, image = "registry.example/web:1", ...pod } = {}) {
  const containers = [{ name: "app", image }];
  const metadata = { name: "web", labels, annotations };
  if (kind === "Job") {
    const template = { spec: { restartPolicy: "Never", containers, ...pod } };
    return { apiVersion: "batch/v1", kind, metadata, spec: { suspend: true, template } };
  }
  const template = { metadata: { labels: { app: "web" } }, spec: { containers, ...pod } };
  return {
    apiVersion: "apps/v1",
    kind,
    metadata,
    spec: { replicas: 0, selector: { matchLabels: { app: "web" } }, template },
  };
}

/** What the one webhook does in each namespace. */
const behaviours = new Map();
let driftgate, webhook;

beforeAll(async () => {
  driftgate = await startServe({ kubeconfig: cluster.kubeconfig });
  webhook = await startWebhook(cluster, {
    resources: ["deployments", "jobs"],
    objectSelector: { matchLabels: { mutated: "yes" } },
    handle({ namespace, operation, object }) {
      const { patch, operations = [] } = behaviours.get(namespace) ?? {};
      return operations.includes(operation) ? patch(object) : [];
    },
  });
});
afterAll(() => Promise.all([driftgate?.stop(), webhook?.stop()]));

async function scene(kind, patch, operations) {
  const namespace = await cluster.namespace("webhook");
  behaviours.set(namespace, { patch, operations });
  const { api } = driftgate;
  const manifest = (options = {}) => workload(kind, { ...options, labels: { mutated: "yes", ...options.labels } });
  const current = async () => {
    await api.call("POST", `/sources/${namespace}/refresh`);
    return api.object({ source: namespace });
  };
  const push = async (options) => {
    await api.push(namespace, [manifest(options)], { namespace });
    return current();
  };
  const live = () => cluster.admin.get({ ...manifest(), metadata: { name: "web", namespace } });
  async function apply(options, verdict) {
    const { plan, reconciliationId } = await push(options);
    expect(plan).toMatchObject({ verdict, verified: true });
    expect((await current()).reconciliationId, "planning again keeps the review").toBe(reconciliationId);
    expect((await api.approve(await api.get(`/reconciliations/${reconciliationId}`))).state).toBe("applied");
    expect(triggersOf((await current()).plan), "it settles").toEqual([]);
    return triggersOf(plan);
  }
  return { namespace, manifest, push, apply, current, live };
}

const triggersOf = (plan) => plan.fields.filter((field) => field.triggers).map(({ path }) => path);

describe.concurrent.each([
  ["on create only", ["CREATE"]],
  ["on every write", ["CREATE", "UPDATE"]],
])("a webhook that acts %s", (_, operations) => {
  const tolerations = [{ key: "gpu", operator: "Exists" }];

  for (const [name, { patch, isThere }] of Object.entries(MUTATIONS)) {
    test.each(["Deployment", "Job"])(`and ${name} lets a %s settle, and its part survives an update`, async (kind) => {
      const { apply, live } = await scene(kind, patch, operations);
      await apply({ tolerations }, "create");
      expect(await apply({ tolerations, labels: { team: "shop" } }, "update")).toEqual(["metadata.labels.team"]);
      expect(isThere(await live())).toBe(true);
    });
  }

  test("leaves in sync an object that kubectl installed", async () => {
    const { namespace, manifest, push } = await scene("Deployment", MUTATIONS["rewrites-images"].patch, operations);
    await cluster.kubectl(["apply", "-n", namespace, "-f", "-"], JSON.stringify(manifest()));
    const { plan } = await push();
    expect(plan.verdict).toBe("in-sync");
    expect(plan.fields.find(({ path }) => path.endsWith(".image")).class).toBe("defaulted");
  });

  test.each([
    ["Deployment", "update"],
    ["Job", "recreate"],
  ])("and rewrites images does not hide a new image in a %s", async (kind, verdict) => {
    const { apply, live } = await scene(kind, MUTATIONS["rewrites-images"].patch, operations);
    await apply({}, "create");
    expect(await apply({ image: "registry.example/web:2" }, verdict)).toEqual([
      "spec.template.spec.containers[name=app].image",
    ]);
    expect((await live()).spec.template.spec.containers[0].image).toMatch(/web:2$/);
  });

  test("keeps its toleration as the manifest's own are added, changed and dropped", async () => {
    const { apply, live } = await scene("Deployment", MUTATIONS["injects-a-toleration"].patch, operations);
    await apply({ tolerations }, "create");
    for (const keys of [["gpu", "arm"], ["tpu", "arm"], []]) {
      const own = keys.map((key) => ({ key, operator: "Exists" }));
      await apply({ tolerations: own.length > 0 ? own : undefined }, "update");
      expect((await live()).spec.template.spec.tolerations).toEqual([...own, SPOT]);
    }
  });

  test("and overwrites the manifest's placeholder with a time lets the object settle", async () => {
    const { apply } = await scene("Deployment", MUTATIONS["stamps-a-time"].patch, operations);
    const annotations = { [STAMP]: "never" };
    await apply({ annotations }, "create");
    expect(await apply({ annotations, labels: { team: "shop" } }, "update")).toEqual(["metadata.labels.team"]);
  });
});

test.concurrent("a stamp that ticks between the review and the approval does not void it", async () => {
  let now = "2030-01-01T00:00:00";
  const { apply, push } = await scene(
    "Deployment",
    stampWith(() => now),
    ["CREATE", "UPDATE"],
  );
  await apply({}, "create");
  const { reconciliationId } = await push({ image: "registry.example/web:2" });
  const reviewed = await driftgate.api.get(`/reconciliations/${reconciliationId}`);
  now = "2030-01-01T00:00:09";
  expect((await driftgate.api.approve(reviewed)).state).toBe("applied");
});

describe.concurrent("a webhook that appears after the review voids it", () => {
  test.each([
    ["an update", "injects-a-container"],
    ["an update", "rewrites-images"],
    ["a create", "injects-a-toleration"],
  ])("for %s, if it %s", async (write, name) => {
    const { namespace, apply, push, current } = await scene("Deployment", () => [], []);
    if (write === "an update") await apply({}, "create");
    const { reconciliationId } = await push({ image: "registry.example/web:2" });
    const reviewed = await driftgate.api.get(`/reconciliations/${reconciliationId}`);
    const writes = await cluster.audit.writes({ namespace });

    behaviours.set(namespace, { patch: MUTATIONS[name].patch, operations: ["CREATE", "UPDATE"] });
    const outcome = await driftgate.api.approve(reviewed);

    expect(outcome.state).toBe("superseded");
    expect(await cluster.audit.writes({ namespace })).toEqual(writes);
    const successor = await current();
    expect(successor.reconciliationId).toBe(outcome.successorId);
    expect(MUTATIONS[name].isThere(successor.plan.predicted)).toBe(true);
  });
});

test.concurrent("dropping an immutable value that admission would fill in again recreates nothing", async () => {
  const fill = () => [{ op: "add", path: `${POD}/priorityClassName`, value: "batch" }];
  const { apply, push } = await scene("Job", fill, ["CREATE"]);
  await apply({ priorityClassName: "batch" }, "create");
  expect((await push({})).verdict).toBe("in-sync");
});
