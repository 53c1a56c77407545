import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { afterAll, beforeAll, expect, test, vi } from "vitest";
import { freePort } from "../../lib/sandbox/control-plane";
import { kubeconfigOf } from "../../lib/sandbox/credentials";
import { kubectlOn } from "../../lib/sandbox/programs";
import { adminClient } from "../support/admin";
import { startConfigured } from "../support/driftgate";
import { installGate } from "../support/gate";
import { heldWrites, refusalOf } from "../support/held";
import { startTestCluster } from "../support/test-cluster";
import { until } from "../support/until";
import { startWebhook } from "../support/webhook";

const KINDS = ["ConfigMap", "Secret", "Service", "Pod", "Job.batch", "Deployment.apps", "Pool.gate.test"];
const policies = [
  { name: "creates", match: { sources: ["policed"], verdicts: ["create"] }, automatic: true },
  { name: "others", match: { sources: ["policed"], verdicts: ["delete"] }, notBySubmitter: true },
  { name: "secrets", match: { sources: ["owning"], kinds: ["Secret"] }, from: ["security"] },
  { name: "colours", match: { sources: ["policed"], paths: ["data.colour"] }, automatic: true },
  {
    name: "always",
    match: { sources: ["policed"], paths: ["data.frozen"] },
    freeze: [{ cron: "* * * * *", duration: "1h", timeZone: "UTC" }],
  },
];
const POOLS = {
  apiVersion: "apiextensions.k8s.io/v1",
  kind: "CustomResourceDefinition",
  metadata: { name: "pools.gate.test" },
  spec: {
    ...{ group: "gate.test", scope: "Namespaced", names: { kind: "Pool", plural: "pools" } },
    versions: [
      {
        ...{ name: "v1", served: true, storage: true },
        schema: { openAPIV3Schema: { type: "object", "x-kubernetes-preserve-unknown-fields": true } },
        subresources: { status: {}, scale: { specReplicasPath: ".spec.size", statusReplicasPath: ".status.size" } },
      },
    ],
  },
};

let cluster, admin, server, held;
beforeAll(async () => {
  cluster = await startTestCluster({ controllers: false });
  ({ admin } = cluster);
  await cluster.installCrd(POOLS);
  const config = { clusters: [{ name: "prod", kubeconfig: cluster.kubeconfig }], policies };
  server = await startConfigured(config, { args: ["--gate-port", String(await freePort())] });
  held = heldWrites(server.api);
}, 180_000);
afterAll(async () => {
  await server?.stop();
  await cluster?.stop();
});

const named = (apiVersion, kind, name, rest) => ({ apiVersion, kind, ...rest, metadata: { name, ...rest?.metadata } });
const settings = (data, metadata?) => named("v1", "ConfigMap", "settings", { data, metadata });
const containers = [{ name: "web", image: "web:1" }];
const template = { metadata: { labels: { app: "web" } }, spec: { containers } };
const web = named("apps/v1", "Deployment", "web", {
  spec: { replicas: 2, selector: { matchLabels: { app: "web" } }, template },
});

/** A namespace with these objects, and then a gate on it. */
async function gated(objects, more = {}) {
  const namespace = await cluster.namespace();
  const place = (object) => ({ ...object, metadata: { ...object.metadata, namespace } });
  for (const object of objects) await admin.create(place(object));
  const { source } = await installGate(cluster, server, { namespaces: [namespace], kinds: KINDS, ...more });
  const patch = (object, change, options?) => admin.patch(place(object), "merge", change, options);
  return { namespace, source, place, patch, set: (data) => patch(settings(), { data }) };
}

/** Holds the write, holds its retry on the same reconciliation, and admits it once that is approved. */
async function passesOnceApproved(write) {
  const first = await held.of(write());
  expect((await held.of(write())).id).toBe(first.id);
  await held.approve(first);
  await write();
  await held.reaches(first, "applied");
  return first;
}
const triggersOf = ({ plan }) => plan.fields.filter(({ triggers }) => triggers).map(({ path }) => path);

test("an approval admits exactly that write, once, and Driftgate writes nothing", async () => {
  const { set, namespace, source } = await gated([settings({ level: "1" })]);
  const first = await held.of(set({ level: "2" }));
  expect(first).toMatchObject({ summary: "data.level 1 → 2", object: { requester: "admin" }, revisionId: null });
  await held.approve(first);

  const other = await held.of(set({ level: "3" }));
  expect(await held.get(first.id)).toMatchObject({ state: "superseded", successorId: other.id });
  await held.reject(other);
  expect((await refusalOf(set({ level: "3" }))).message).toContain("It was rejected");

  const applied = await passesOnceApproved(() => set({ level: "2" }));
  await passesOnceApproved(() => set({ level: "1" }));
  expect(await held.of(set({ level: "2" }))).toMatchObject({ state: "pending", digest: applied.digest });
  expect(await cluster.audit.writes({ namespace })).toEqual([]);
  const { items } = await server.api.get(`/audit?source=${source}&type=opened`);
  expect(items.map(({ by }) => by)).toEqual(Array(5).fill("admin"));
  expect((await server.api.request("GET", `/reconciliations/${applied.id}/export?format=kubectl`)).body.code).toBe(
    "not-exportable",
  );
});

test("kubectl edit, scale and rollout restart are refused with a link, and succeed once approved", async () => {
  const pool = named("gate.test/v1", "Pool", "pool", { spec: { size: 1 } });
  const { namespace, place } = await gated([web, pool]);
  const { dir, bin } = cluster.address;
  vi.stubEnv("KUBE_EDITOR", "sed -i s/web:1/web:2/").stubEnv("TMPDIR", dir);
  const editing = kubectlOn(join(bin, "kubectl"), kubeconfigOf(dir, "admin"));
  vi.unstubAllEnvs();
  const kubectl = (...args) => editing(["-n", namespace, ...args]);

  const edit = await passesOnceApproved(() => kubectl("edit", "deployment/web"));
  expect(triggersOf(edit)).toEqual(["spec.template.spec.containers[name=web].image"]);
  const scale = await passesOnceApproved(() => kubectl("scale", "deployment/web", "--replicas=0"));
  expect(scale).toMatchObject({ object: { kind: "Deployment" }, impacts: [{ kind: "scale-to-zero" }] });
  expect((await admin.get(place(web))).spec).toMatchObject({
    replicas: 0,
    template: { spec: { containers: [{ image: "web:2" }] } },
  });
  expect(triggersOf(await passesOnceApproved(() => kubectl("scale", "pool/pool", "--replicas=4")))).toEqual([
    "spec.size",
  ]);
  // kubectl writes the time in whole seconds, so each try is another.
  const restart = () => sleep(1000).then(() => kubectl("rollout", "restart", "deployment/web"));
  await passesOnceApproved(restart);
  expect((await held.of(restart())).state).toBe("pending");
  await passesOnceApproved(() => kubectl("delete", "deployment/web"));
});

test("a create keeps its digest across retries, whatever the API server generates", async () => {
  const clusterIP = named("v1", "Service", "inner", { spec: { ports: [{ port: 80 }] } });
  const { place, patch } = await gated([clusterIP]);
  const generated = { metadata: { generateName: "run-" } };
  const job = named("batch/v1", "Job", undefined, {
    ...generated,
    spec: { template: { spec: { containers, restartPolicy: "Never" } } },
  });
  const pod = named("v1", "Pod", undefined, { ...generated, spec: { containers } });
  const service = (name, more?) =>
    named("v1", "Service", name, {
      spec: { type: "LoadBalancer", externalTrafficPolicy: "Local", ports: [{ port: 80, ...more }] },
    });
  for (const object of [job, pod, service("outer")]) await passesOnceApproved(() => admin.create(place(object)));
  // At once, as a controller does whose cache is behind.
  expect((await refusalOf(admin.create(place(service("outer"))))).body.reason).toBe("AlreadyExists");
  await passesOnceApproved(() => patch(clusterIP, { spec: { type: "NodePort" } }));

  expect((await held.of(admin.create(place(pod)))).object.name).toBe("run-*");
  const chosen = await held.of(admin.create(place(service("chosen", { nodePort: 30001 }))));
  expect((await held.of(admin.create(place(service("chosen", { nodePort: 30002 }))))).digest).not.toBe(chosen.digest);
});

test("neither an owner nor a default excuses a field", async () => {
  const labelled = settings(
    {},
    { labels: { "app.kubernetes.io/managed-by": "Helm" }, annotations: { "meta.helm.sh/release-name": "a" } },
  );
  const { patch, place } = await gated([labelled, web]);
  const removal = patch(labelled, { metadata: { annotations: null } }, { manager: "driftgate" });
  expect(triggersOf(await held.of(removal))).toEqual(['metadata.annotations["meta.helm.sh/release-name"]']);
  const ownerReferences = [
    { apiVersion: "apps/v1", kind: "Deployment", name: "web", uid: (await admin.get(place(web))).metadata.uid },
  ];
  await passesOnceApproved(() => patch(labelled, { metadata: { ownerReferences } }));
  expect(triggersOf(await held.of(patch(labelled, { metadata: { ownerReferences: null } })))).toEqual([
    "metadata.ownerReferences",
  ]);
  const recreate = await held.of(
    patch(web, { spec: { replicas: null, strategy: { type: "Recreate", rollingUpdate: null } } }),
  );
  expect(triggersOf(recreate).sort()).toEqual(["spec.replicas", "spec.strategy.rollingUpdate", "spec.strategy.type"]);
});

test("status, finalizers, dry runs, ignored fields and Driftgate's own writes pass, and record nothing", async () => {
  const rules = [{ paths: ["data.seen"], compare: "ignore" }];
  const { patch, set, namespace, source } = await gated([settings({ level: "1" }), web], { rules });
  await patch(web, { status: { replicas: 1 } }, { subresource: "status" });
  await patch(web, { metadata: { finalizers: ["gate.test/keep"] } });
  await patch(web, { metadata: { finalizers: null } });
  await admin.send("DELETE", `/api/v1/namespaces/${namespace}/configmaps/settings`, { dryRun: ["All"] });
  await set({ seen: "now" });
  await set({ level: "1" });
  for (const manifests of [[named("v1", "ConfigMap", "own", {})], []]) {
    await server.api.push(namespace, manifests, { namespace, prune: true });
    expect((await server.api.approve(await server.api.reconciliation({ source: namespace }))).state).toBe("applied");
  }
  expect(await held.all(source)).toEqual([]);
});

test("what only finishes a deletion passes, whoever asks", async () => {
  const { namespace, place, patch, set } = await gated([settings({ level: "1" })], { kinds: ["ConfigMap"] });
  const owner = await admin.create(place(web));
  const ownerReferences = [{ apiVersion: "apps/v1", kind: "Deployment", name: "web", uid: owner.metadata.uid }];
  const [deleted, released] = ["deleted", "released"].map((name) =>
    place(named("v1", "ConfigMap", name, { metadata: { ownerReferences } })),
  );
  for (const object of [deleted, released]) await passesOnceApproved(() => admin.create(object));
  const passes = (what, write) => until(what, () => write().catch(() => null));

  await held.of(admin.delete(deleted));
  await admin.delete(owner);
  await passes("the dependent's delete", () => admin.delete(deleted));
  await held.of(patch(released, { metadata: { ownerReferences: null }, data: { also: "this" } }));
  await patch(released, { metadata: { ownerReferences: null } });

  await held.of(set({ level: "2" }));
  await admin.send("DELETE", `/api/v1/namespaces/${namespace}`);
  await passes("a write in a terminating namespace", () => set({ level: "2" }));
});

test("each requester has its own reconciliation, and only the chosen ones are held", async () => {
  const rights = [{ apiGroups: [""], resources: ["configmaps"], verbs: ["patch"] }];
  const [one, two] = [await cluster.restrictedUser(rights), await cluster.restrictedUser(rights)];
  const { place, set } = await gated([settings({ level: "1" })], { requesters: ["system:serviceaccount:default:*"] });
  const setAs = ({ kubeconfig }) => adminClient(kubeconfig).patch(place(settings()), "merge", { data: { level: "2" } });
  const [first, second] = [await held.of(setAs(one)), await held.of(setAs(two))];
  await held.approve(first);
  expect(await held.of(setAs(two))).toMatchObject({ id: second.id, state: "pending", object: { requester: two.user } });
  await setAs(one);
  await set({ other: "free" });
  await held.reaches(first, "applied");
  await held.reaches(second, "resolved");
});

test("policies approve and freeze as for any other change", async () => {
  const { set, source, place, namespace } = await gated([settings({ level: "1" })], { name: "policed" });
  for (const colour of ["red", "green", "blue", "grey", "pink"]) await set({ colour });
  const automatic = (await server.api.get(`/history?source=${source}&type=auto-approved`)).items;
  expect(automatic.length).toBeGreaterThanOrEqual(5);
  const part = named("v1", "ConfigMap", undefined, { metadata: { generateName: "part-" } });
  for (let made = 0; made < 3; made++) await admin.create(place(part));

  // Someone else gets in between, so the API server asks again, about another change.
  const asAnn = ["--as=oidc:ann@example.com", "--as-group=system:masters"];
  const toTeal = ["-n", namespace, "patch", "configmap/settings", "-p", '{"data": {"colour": "teal"}}'];
  const between = await startWebhook(cluster, {
    ...{ type: "Validating", namespace, resources: ["configmaps"] },
    handle: async ({ object, oldObject }) =>
      void (
        oldObject?.data.colour === "pink" &&
        object.data.colour === "gold" &&
        (await cluster.kubectl([...asAnn, ...toTeal]))
      ),
  });
  await set({ colour: "gold" });
  await between.stop();
  const golden = (await held.all(source)).filter(({ summary }) => summary.endsWith("gold"));
  expect(golden.at(-2)).toMatchObject({ state: "superseded", summary: "data.colour pink → gold" });
  await held.reaches(golden.at(-1), "applied");

  const hers = await held.of(cluster.kubectl([...asAnn, "-n", namespace, "delete", "configmap/settings"]));
  expect(hers.approval.barred).toMatchObject([{ email: "ann@example.com" }]);
  const { url } = await server.api.call("POST", "/shares", { reconciliationId: hers.id });
  const shared = await server.api.get(`/shared/${url.split("/").at(-1)}`);
  expect(shared.reconciliation.object.requester).toBe("oidc:ann@example.com");

  const frozen = await held.of(set({ frozen: "yes" }));
  await held.approve(frozen);
  expect((await refusalOf(set({ frozen: "yes" }))).message).toContain("a freeze is on");
  await server.api.call("POST", `/reconciliations/${frozen.id}/approve`, {
    digest: frozen.digest,
    override: "An outage",
  });
  await set({ frozen: "yes" });
});

test("a policy sees what a held delete has come to own since it was approved", async () => {
  const { place } = await gated([settings({})], { name: "owning", kinds: ["ConfigMap"] });
  const first = await held.of(admin.delete(place(settings())));
  await held.approve(first);
  const { uid } = (await admin.get(place(settings()))).metadata;
  const ownerReferences = [{ apiVersion: "v1", kind: "ConfigMap", name: "settings", uid }];
  await admin.create(place(named("v1", "Secret", "db", { metadata: { ownerReferences } })));
  const needsMore = { id: first.id, state: "pending", approval: { policies: ["secrets"] } };
  expect(await held.of(admin.delete(place(settings())))).toMatchObject(needsMore);
  await expect(held.approve(first)).rejects.toThrow();
  expect(await held.get(first.id)).toMatchObject(needsMore);
});

test("a requester that may not read a Secret cannot learn whether it guessed a value", async () => {
  const secret = (password) => named("v1", "Secret", "db", { stringData: { password } });
  const { namespace, place, patch } = await gated([secret("right")]);
  const { kubeconfig } = await cluster.restrictedUser([{ apiGroups: [""], resources: ["secrets"], verbs: ["update"] }]);
  const put = (password) =>
    adminClient(kubeconfig).send("PUT", `/api/v1/namespaces/${namespace}/secrets/db`, place(secret(password)));
  const [right, wrong] = [await held.of(put("right")), await held.of(put("wrong"))];
  expect(right.plan).toEqual(wrong.plan);
  await patch(secret(), { stringData: { password: "right" } });
  await passesOnceApproved(() => put("new"));
});

test("storage is bounded when every try differs, and a rule on the field makes it approvable", async () => {
  const { set, source, place } = await gated([settings({ level: "1" })]);
  let time = 0;
  const stamped = () => set({ level: "2", at: String(time++) });
  for (let tries = 0; tries < 50; tries++) await refusalOf(stamped());
  const all = await held.all(source);
  expect(all.map(({ state }) => state)).toEqual([...Array(4).fill("superseded"), "pending"]);
  expect(all.at(-1).message).toContain("an ignore rule");
  await held.reject(all.at(-1));
  expect((await held.of(stamped())).state).toBe("pending");

  await server.api.call("POST", `/sources/${source}/rules`, {
    rule: { paths: ["data.at"], compare: "ignore" },
    reason: "A clock",
  });
  await passesOnceApproved(stamped);
  await passesOnceApproved(() =>
    admin.create(place(named("v1", "ConfigMap", "new", { data: { a: "b", at: String(time++) } }))),
  );
});

test("observe admits everything, and records a bounded sample", async () => {
  const { set, source } = await gated([settings({ level: "0" })], { mode: "observe" });
  for (let level = 1; level <= 50; level++) await set({ level: String(level) });
  const all = await until("the records", async () => (await held.all(source)).length >= 20 && held.all(source));
  expect(all.map(({ state }) => state)).toEqual(Array(20).fill("applied"));
  expect(all[0]).toMatchObject({ summary: "data.level 0 → 1", object: { requester: "admin" } });
});

test("turning to observe withdraws what is held", async () => {
  const { set, source, namespace } = await gated([settings({ level: "1" })]);
  const waiting = await held.of(set({ level: "2" }));
  await server.api.call("PUT", `/sources/${source}`, {
    type: "gate",
    mode: "observe",
    failurePolicy: "Fail",
    namespaces: [namespace],
    kinds: KINDS,
  });
  expect((await held.get(waiting.id)).state).toBe("withdrawn");
  await set({ level: "2" });
  expect((await server.api.request("PUT", `/sources/${source}`, { type: "push" })).status).toBe(400);
});

test("an approval outlasts a conflict, and a refusal by another webhook", async () => {
  const { set, namespace, place } = await gated([settings({ level: "1" })], {
    rules: [{ paths: ["data.seen"], compare: "ignore" }],
  });
  let interfere = () => undefined;
  const other = await startWebhook(cluster, {
    type: "Validating",
    namespace,
    resources: ["configmaps"],
    handle: (request) => interfere(request),
  });

  const conflicted = await held.of(set({ level: "2" }));
  await held.approve(conflicted);
  let calls = 0;
  interfere = async ({ object }) => void (object.data?.level === "2" && calls++ === 0 && (await set({ seen: "now" })));
  await set({ level: "2" });
  expect(calls).toBe(2);
  interfere = () => undefined;
  await held.reaches(conflicted, "applied");

  // A second admission of this one would make a second object, so it has to wait until the first cannot be stored.
  const create = () =>
    admin.create(place(named("v1", "ConfigMap", undefined, { metadata: { generateName: "part-" } })));
  const refused = await held.of(create());
  await held.approve(refused);
  interfere = () => ({ deny: "Not now" });
  expect((await refusalOf(create())).message).toContain("Not now");
  interfere = () => undefined;
  await held.reaches(refused, "applying");
  expect((await refusalOf(create())).message).toContain("still being confirmed");
  await held.reaches(refused, "approved");
  await create();
  await held.reaches(refused, "applied");
  await other.stop();
}, 120_000);
