import { expect, test } from "vitest";
import { policiesSchema } from "../../lib/policy/schema";
import { declarePolicies } from "../../lib/review/enforce";
import { listAudit } from "../../lib/store/audit";
import { declare as declareOnly } from "../../lib/store/declarations";
import { configMap, inNamespace, startTestEngine, widget, widgetCrd } from "../support/engine";
import { sharedCluster } from "../support/shared-cluster";
import { until } from "../support/until";

const cluster = sharedCluster();
const { admin, audit, kubeconfig } = cluster;

const person = (name, groups = [], role = "approver") => ({
  person: name,
  name,
  email: null,
  groups,
  grants: [{ role }],
});
const [ann, bo, cy, root] = [person("ann"), person("bo"), person("cy", ["sre"]), person("root", [], "admin")];
const settings = (level) => configMap("settings", { level });
const frozenUntil = (time) => [{ from: "2000-01-01T00:00:00Z", until: new Date(time).toISOString() }];
const problem = (code) => ({ problem: { code } });

/** A ConfigMap installed at 1, whose manifest ann has set to 2. */
async function under(policies, options = {}) {
  const namespace = await cluster.namespace();
  const live = inNamespace(namespace, settings("1"));
  await admin.apply(live, { manager: "kubectl" });
  const gate = await startTestEngine({ kubeconfig, namespace, ...options });
  const declare = (list) =>
    declarePolicies(gate.store, policiesSchema.parse(list.map((policy, index) => ({ name: `p${index}`, ...policy }))));
  await declare(policies);
  await gate.push([settings("2")], "app", ann);
  return {
    ...{ gate, namespace, live, declare, first: (await gate.history())[0] },
    edit: (level) => admin.patch(live, "merge", { data: { level } }, { manager: "kubectl-edit" }),
    entries: async (type) => (await listAudit(gate.store, { type: [type], limit: 10 })).items,
  };
}

test("writes once the quorum of people is met, and names them in an Event", async () => {
  const { gate, namespace, live, first } = await under([{ approvals: 2, including: ["sre"] }]);
  await gate.decide("approve", first, cy);
  await gate.decide("reject", first, bo);
  await gate.decide("reopen", first, bo);
  expect(await gate.decide("approve", first, bo)).toMatchObject({
    state: "pending",
    approval: { needs: "1 of 2, needs someone from sre" },
  });
  const token = { ...bo, groups: ["sre"], via: { type: "token", id: "t", name: "ci" } };
  expect((await gate.approveAll([first, first], token)).items).toMatchObject([
    problem("against-policy"),
    problem("against-policy"),
  ]);
  expect(await audit.writes({ namespace })).toEqual([]);

  await gate.decide("approve", first, cy);
  expect((await gate.outcome(first)).state).toBe("applied");
  const event = { apiVersion: "v1", kind: "Event", metadata: { namespace, name: `driftgate.${first.id}` } };
  expect(await until("the Event", () => admin.get(event))).toMatchObject({
    involvedObject: { kind: "ConfigMap", name: "settings", uid: (await admin.get(live)).metadata.uid },
    message: expect.stringContaining("approved by bo and cy"),
  });
});

test("a submitter stays one through later revisions, until their manifest has been written", async () => {
  const { gate, first } = await under([{ notBySubmitter: true }]);
  await gate.push([settings("2"), configMap("other", {})], "app", cy);
  await expect(gate.decide("approve", first, ann)).rejects.toMatchObject(problem("against-policy"));
  await gate.push([settings("3")], "app", bo);
  const second = await gate.open("settings");
  expect(second.approval.barred.map(({ name }) => name)).toEqual(["ann", "bo"]);
  await gate.outcome(await gate.decide("approve", second, cy));
  await gate.push([settings("4")], "app", bo);
  expect((await gate.open("settings")).approval.barred).toMatchObject([{ name: "bo" }]);
});

test("an approved change waits out a freeze, and then goes on by itself", async () => {
  const { gate, namespace, declare, first } = await under([{ freeze: frozenUntil("2999-01-01") }]);
  expect(await gate.decide("approve", first, bo)).toMatchObject({
    state: "approved",
    message: expect.stringContaining("Frozen"),
  });
  await gate.sources.refresh("app");
  expect(await audit.writes({ namespace })).toEqual([]);
  await declare([{ freeze: frozenUntil(Date.now() + 300) }]);
  expect((await gate.outcome(first)).state).toBe("applied");
});

test("a freeze that nothing has noticed yet is found just before the write", async () => {
  let isReviewed = false;
  const { gate, namespace, first } = await under([{ approvals: 1 }], {
    intercept: (real) => ({
      async patch(ref, patch, options) {
        const policies = policiesSchema.parse([{ name: "late", freeze: frozenUntil("2999-01-01") }]);
        if (isReviewed) await gate.store.transaction((transaction) => declareOnly(transaction, "policies", policies));
        return real.patch(ref, patch, options);
      },
    }),
  });
  isReviewed = true;
  expect((await gate.decide("approve", first, bo)).approval.frozen).toBeNull();
  await gate.untilReconciliation(first, ({ approval }) => approval.frozen);
  await gate.stop();
  expect(await audit.writes({ namespace })).toEqual([]);
});

test("a waiting approval expires, and must satisfy new policies, unless an admin overrides them", async () => {
  const freeze = frozenUntil("2999-01-01");
  const { gate, declare, entries, first } = await under([{ freeze, expiresAfter: "1s" }]);
  await gate.decide("approve", first, bo);
  expect(await gate.outcome(first)).toMatchObject({ state: "pending", approval: { needs: "0 of 1" } });
  expect(await entries("approval-lapsed")).toHaveLength(1);

  await declare([{ freeze }]);
  await gate.decide("approve", first, bo);
  await declare([{ freeze, approvals: 3 }]);
  expect(await gate.reconciliation(first.id)).toMatchObject({ state: "pending", approval: { needs: "1 of 3" } });

  await expect(gate.decide("approve", first, cy, { override: "Please" })).rejects.toMatchObject(problem("forbidden"));
  await gate.decide("approve", first, root, { override: "The shop is down" });
  expect((await gate.outcome(first)).state).toBe("applied");
  expect(await entries("overridden")).toMatchObject([{ by: "root", message: "The shop is down" }]);
  expect(await entries("applied")).toMatchObject([{ by: "bo and root (override)" }]);
});

test("automatic approval gives way to a writer who keeps undoing it, and to a rejection", async () => {
  const { gate, namespace, edit } = await under([
    { match: { paths: ["data.level"] }, automatic: true, selfHeal: true },
  ]);
  for (const applied of [1, 2, 3]) {
    await until("the write", async () => (await gate.history({ state: ["applied"] })).length === applied);
    await edit("9");
  }
  await gate.untilObject("settings", ({ reconciliationId }) => reconciliationId);
  const paused = await gate.open("settings");
  expect(paused).toMatchObject({ state: "pending", approval: { notAutomatic: expect.stringContaining("paused") } });

  await gate.decide("reject", paused, bo);
  await gate.push([settings("3")]);
  expect(await gate.open("settings")).toMatchObject({
    state: "pending",
    approval: { notAutomatic: expect.stringContaining("rejected") },
  });
  expect(await audit.writes({ namespace })).toHaveLength(3);
});

const web = ({ image = "web:2", team = "a", sidecar = "proxy:1", strategy = undefined } = {}) => ({
  apiVersion: "apps/v1",
  kind: "Deployment",
  metadata: { name: "web", labels: { team } },
  spec: {
    replicas: 2,
    strategy,
    selector: { matchLabels: { app: "web" } },
    template: {
      metadata: { labels: { app: "web" } },
      spec: {
        containers: [
          { name: "web", image },
          { name: "proxy", image: sidecar },
        ],
      },
    },
  },
});
const byJson = (manager, op, path, value) => (live) => admin.patch(live, "json", [{ op, path, value }], { manager });
const IMAGE = "/spec/template/spec/containers/0/image";

test.each([
  ["a rollout undo", byJson("kubectl-rollout", "replace", IMAGE, "web:1"), { team: "b" }],
  ["a helm rollback", byJson("helm", "replace", IMAGE, "web:1"), { team: "b" }],
  ["a scale", byJson("kubectl", "replace", "/spec/replicas", 9), { image: "web:3" }],
  ["a removed sidecar", byJson("kubectl-edit", "remove", "/spec/template/spec/containers/1"), { sidecar: "proxy:2" }],
  ["a delete", (live) => admin.delete(live), { image: "web:3", team: "b" }],
])("an automatic policy leaves %s alone, also after a restart and another push", async (_, act, next) => {
  const { gate, namespace } = await under([{ automatic: true }]);
  await gate.push([web()]);
  await gate.untilObject("web", ({ verdict }) => verdict === "in-sync");
  const waiting = { state: "pending", approval: { notAutomatic: expect.stringContaining("selfHeal") } };
  await act(inNamespace(namespace, web()));
  await gate.untilObject("web", ({ verdict }) => verdict !== "in-sync");
  expect(await gate.open("web")).toMatchObject(waiting);

  await gate.stop();
  const again = await startTestEngine({ kubeconfig, dataDir: gate.dataDir });
  await again.push([web(next)]);
  expect(await again.open("web")).toMatchObject(waiting);
});

test("an automatic policy does not start a Job again that someone stopped, though it has a TTL", async () => {
  const template = { spec: { restartPolicy: "Never", containers: [{ name: "main", image: "task:1" }] } };
  const spec = { managedBy: "example.com/test", ttlSecondsAfterFinished: 60, template };
  const job = { apiVersion: "batch/v1", kind: "Job", metadata: { name: "migrate" }, spec };
  const { gate, namespace } = await under([{ automatic: true }]);
  await gate.push([job]);
  await gate.untilObject("migrate", ({ verdict }) => verdict === "in-sync");
  const [first] = await gate.history({ kind: "Job" });
  await admin.delete(inNamespace(namespace, job));
  const again = await until("its review", async () =>
    (await gate.history({ kind: "Job" })).find(({ id }) => id !== first.id),
  );
  expect(again).toMatchObject({ state: "pending", approval: { notAutomatic: expect.stringContaining("selfHeal") } });
});

test("an automatic policy ships a manifest's new value over a rollback, with all that follows from it", async () => {
  const { gate, namespace } = await under([{ automatic: true }]);
  const inSync = () => gate.untilObject("web", ({ verdict }) => verdict === "in-sync");
  await gate.push([web()]);
  await inSync();
  await byJson("kubectl-rollout", "replace", IMAGE, "web:1")(inNamespace(namespace, web()));
  await gate.push([web({ image: "web:latest", strategy: { type: "Recreate" } })]);
  await inSync();
  expect((await admin.get(inNamespace(namespace, web()))).spec.template.spec.containers[0].image).toBe("web:latest");
});

test.each([
  ["an-operator", "approved"],
  ["kubectl-edit", "pending"],
])("a ride-along over a value by %s is %s", async (manager, state) => {
  const { gate, namespace, live, declare } = await under([]);
  await gate.apply("settings");
  await gate.put("app", { namespace, rules: [{ paths: ["data.level"], compare: "ride-along" }] });
  await admin.patch(live, "merge", { data: { level: "9" } }, { manager });
  await gate.sources.refresh("app");
  await declare([{ automatic: true, freeze: frozenUntil("2999-01-01") }]);
  await gate.push([configMap("settings", { level: "2", colour: "red" })]);
  expect((await gate.open("settings")).state).toBe(state);
});

test("a failed write uses up its approvals, and is not approved again automatically", async () => {
  const refused = { kind: "refused", code: 403, reason: "Forbidden", message: "No", causes: [] };
  const intercept = (real) => ({
    patch: (ref, patch, options) => (options.dryRun ? real.patch(ref, patch, options) : refused),
  });
  const { gate, declare, entries, first } = await under([{ automatic: true }], { intercept });
  expect(await gate.outcome(first)).toMatchObject({ state: "failed", approval: { needs: "0 of 1" } });
  await declare([{ approvals: 2 }]);
  expect(await gate.decide("approve", first, bo)).toMatchObject({ state: "failed", approval: { needs: "1 of 2" } });
  expect(await entries("auto-approved")).toHaveLength(1);
});

test("an approval of an unverified plan is judged again on what the server would add", async () => {
  const { gate, namespace } = await under([{ match: { paths: ["spec.sessionAffinity"] }, approvals: 2 }]);
  const later = `${namespace}-later`;
  const service = { apiVersion: "v1", kind: "Service", metadata: { name: "web" }, spec: { ports: [{ port: 80 }] } };
  await gate.push([{ apiVersion: "v1", kind: "Namespace", metadata: { name: later } }, inNamespace(later, service)]);
  const [home, unverified] = [await gate.open(later), await gate.open("web")];
  expect((await gate.approveAll([home, unverified], bo)).items).toMatchObject([
    { state: "approved" },
    { state: "approved" },
  ]);
  await gate.outcome(unverified);
  expect(await gate.open("web")).toMatchObject({ state: "pending", approval: { policies: ["p0"] } });
  expect(await audit.writes({ namespace: later, resource: "services" })).toEqual([]);
});

test("an Event that cannot be recorded is logged, and the write stands", async () => {
  const intercept = () => ({
    create: () => ({ kind: "unavailable", doubt: { cause: "forbidden", message: "No events" } }),
  });
  const { gate } = await under([], { intercept });
  expect((await gate.apply("settings")).state).toBe("applied");
  await until("the warning", () => gate.logged.some(({ reason }) => reason === "No events"));
});

const STORAGE = { accessModes: ["ReadWriteOnce"], resources: { requests: { storage: "1Gi" } } };
const claim = (namespace, ownerReferences?) => ({
  ...{ apiVersion: "v1", kind: "PersistentVolumeClaim", spec: STORAGE },
  metadata: { name: "data", namespace, ownerReferences },
});
const ownedBy = ({ apiVersion, kind, metadata: { name, uid } }) => [{ apiVersion, kind, name, uid }];
const freezeOn = (match) => ({ match, freeze: frozenUntil("2999-01-01") });
const CLAIMS = freezeOn({ kinds: ["PersistentVolumeClaim"] });
const database = (replicas, retention, serviceName = "db") => ({
  ...{ apiVersion: "apps/v1", kind: "StatefulSet", metadata: { name: "db" } },
  spec: {
    ...{ ...web().spec, replicas, serviceName, persistentVolumeClaimRetentionPolicy: retention },
    volumeClaimTemplates: [{ metadata: { name: "data" }, spec: STORAGE }],
  },
});

/** A source that prunes, with these objects written, and only then the policies. */
async function installed(objects, policies) {
  const setup = await under([]);
  const { gate, namespace, declare } = setup;
  await gate.put("app", { namespace, prune: true });
  await gate.push(objects);
  for (const { metadata } of objects) await gate.apply(metadata.name);
  await declare(policies);
  return setup;
}

test("a claim that appears after the review holds its owner's owner's delete, and no other", async () => {
  const [owner, bystander] = [configMap("owner", {}), configMap("bystander", {})];
  const { gate, namespace } = await installed([owner, bystander], [CLAIMS]);
  await gate.push([]);
  const review = await gate.open("owner");
  expect(review.approval).toBeNull();
  const ownerReferences = ownedBy(await admin.get(inNamespace(namespace, owner)));
  const between = await admin.create(configMap("", {}, { metadata: { name: "between", namespace, ownerReferences } }));
  await admin.create(claim(namespace, ownedBy(between)));

  await gate.decide("approve", review);
  const { approval } = await gate.untilReconciliation(review, ({ approval }) => approval?.frozen);
  expect(approval.takesAlong).toContain("PersistentVolumeClaim");
  expect((await gate.apply("bystander")).state).toBe("applied");
  expect(await admin.get(inNamespace(namespace, owner))).toBeTruthy();
});

test("a policy on data loss holds the delete of a claim's owner, and no other", async () => {
  const owner = configMap("owner", {});
  const { gate, namespace } = await installed(
    [owner, configMap("bystander", {})],
    [freezeOn({ impacts: ["data-loss"] })],
  );
  await admin.create(claim(namespace, ownedBy(await admin.get(inNamespace(namespace, owner)))));
  await gate.push([]);
  expect((await gate.open("owner")).approval).toMatchObject({ frozen: { policy: "p0" } });
  expect((await gate.open("bystander")).approval).toBeNull();
});

test("a policy sees a Namespace's and a CRD's contents, by kind and by namespace", async () => {
  const group = `${await cluster.namespace()}.example.com`;
  const home = { apiVersion: "v1", kind: "Namespace", metadata: { name: group.replaceAll(".", "-") } };
  const elsewhere = await cluster.namespace();
  const { gate } = await installed(
    [home, widgetCrd(group)],
    [CLAIMS, freezeOn({ namespaces: [elsewhere] }), freezeOn({ kinds: ["Widget"], namespaces: ["other"] })],
  );
  await admin.create(claim(home.metadata.name));
  await until("the kind", () => admin.create(inNamespace(elsewhere, widget(group, "w", {}))).catch(() => null));
  await gate.push([]);
  expect((await gate.open(home.metadata.name)).approval.policies).toEqual(["p0"]);
  expect((await gate.open(`widgets.${group}`)).approval.policies).toEqual(["p1"]);
});

test.each([
  ["a delete", { whenDeleted: "Delete" }, () => [], true],
  ["a recreate", { whenDeleted: "Delete" }, (retention) => [database(2, retention, "other")], true],
  ["scaling down", { whenScaled: "Delete" }, (retention) => [database(1, retention)], true],
  ["a delete that retains them", { whenScaled: "Delete" }, () => [], false],
])("a policy on claims, and a StatefulSet: %s", async (_, retention, next, isHeld) => {
  const { gate } = await installed([database(2, retention)], [CLAIMS]);
  await gate.push(next(retention));
  expect(Boolean((await gate.open("db")).approval?.frozen)).toBe(isHeld);
});

test("a kind that cannot be listed counts as taken along", async () => {
  const verbs = ["get", "list", "watch", "patch", "delete"];
  const restricted = await cluster.restrictedUser([{ apiGroups: [""], resources: ["configmaps"], verbs }]);
  const { gate, namespace } = await under([CLAIMS, freezeOn({ kinds: ["Node"] })], restricted);
  await gate.put("app", { namespace, prune: true });
  await gate.push([]);
  expect((await gate.open("settings")).approval).toMatchObject({
    policies: ["p0"],
    takesAlong: expect.stringContaining("PersistentVolumeClaim could not be listed"),
  });
});
