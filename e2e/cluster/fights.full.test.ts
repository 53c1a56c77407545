import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { fightSchema } from "../../lib/model/records";
import { startConfigured } from "../support/driftgate";
import { fightIn, insistOn } from "../support/fights";
import { openEvents } from "../support/session";
import { sharedCluster } from "../support/shared-cluster";
import { until } from "../support/until";

const cluster = sharedCluster();
const { admin, audit } = cluster;
let server, api;
beforeAll(async () => {
  const policies = [{ name: "heal", match: { sources: ["auto-*"] }, automatic: true, selfHeal: true }];
  server = await startConfigured(
    { policies, fights: { quietFor: "4s" } },
    { args: ["--kubeconfig", cluster.kubeconfig] },
  );
  ({ api } = server);
});
afterAll(() => server?.stop());

const configMap = (namespace, name, data) => ({
  apiVersion: "v1",
  kind: "ConfigMap",
  metadata: { name, namespace },
  data,
});
const deployment = (namespace, name) => ({
  ...{ apiVersion: "apps/v1", kind: "Deployment", metadata: { name, namespace } },
  spec: {
    selector: { matchLabels: { name } },
    template: { metadata: { labels: { name } }, spec: { containers: [{ name: "web", image: "web:1" }] } },
  },
});
const setImage = (object, image, manager) =>
  admin.patch(
    object,
    "strategic",
    { spec: { template: { spec: { containers: [{ name: "web", image }] } } } },
    { manager },
  );
const scale = (object, replicas, manager) =>
  admin.patch(object, "merge", { spec: { replicas } }, { manager, subresource: "scale" });
const metric = async (type) => {
  const text = await (
    await fetch(`${server.url}/metrics`, { headers: { authorization: `Bearer ${server.token}` } })
  ).text();
  return Number(new RegExp(`^driftgate_fights{.*type="${type}"} (\\d+)$`, "m").exec(text)[1]);
};

test("two writers fight, beside an autoscaler, rollouts and a heartbeat that do not; then it ends", async () => {
  const namespace = await cluster.namespace();
  const [fought, busy] = ["fought", "busy"].map((name) => deployment(namespace, name));
  for (const object of [fought, busy]) await admin.create(object, { manager: "helm" });
  await api.push(namespace, [fought, busy], { mode: "observe" });
  const events = await openEvents(server, { authorization: `Bearer ${server.token}` });
  events.topics.clear();

  for (let turn = 0; turn < 8; turn++) {
    await scale(busy, turn % 2, "autoscaler");
    await setImage(busy, `web:${2 + (turn % 2)}`, "pipeline");
    await admin.patch(
      busy,
      "merge",
      { metadata: { annotations: { beat: String(turn) } } },
      { manager: "ab"[turn % 2] },
    );
  }
  for (let turn = 0; turn < 4; turn++) {
    await setImage(fought, "web:2", "updater");
    await scale(fought, 3 + turn, "autoscaler");
    await admin.apply({ ...fought, spec: { ...fought.spec, replicas: 0 } }, { manager: "argocd-controller" });
  }

  const fight = await until("both fields", async () => {
    const found = fightSchema.parse(await fightIn(api, { namespace }));
    return found.fields.length === 2 && found;
  });
  expect(fight).toMatchObject({
    ...{ type: "flip", name: "fought", objectId: expect.any(String), cure: { kind: "one-writer" } },
    writers: ["argocd-controller", "autoscaler", "updater"].map((manager) => ({ manager, user: null })),
    fields: [
      { path: "spec.replicas", sides: [{ value: "0" }, { writer: { manager: "autoscaler" } }] },
      { path: "spec.template.spec.containers[name=web].image", sides: [{ value: '"web:1"' }, { value: '"web:2"' }] },
    ],
  });
  await events.heard("fights");
  expect(await metric("flip")).toBe(1);

  const over = await fightIn(api, { namespace, state: "over" });
  expect(over.rate.writes.reduce((sum, count) => sum + count)).toBe(8);
  expect((await api.get(`/fights?namespace=${namespace}`)).items).toHaveLength(1);
  expect(await metric("flip")).toBe(0);
});

test("automatic approval stops for a field that a controller fights over, and resumes after a truce", async () => {
  const namespace = await cluster.namespace("auto");
  const manifest = (note) => configMap(namespace, "web", { level: "1", note });
  await admin.create(manifest("a"), { manager: "kubectl-create" });
  await api.push(namespace, [manifest("a")]);
  const stop = insistOn(admin, manifest("a"), "level", "2");
  onTestFinished(stop);
  const writes = async () => (await audit.writes({ namespace })).length;
  const waiting = (reason) =>
    until(reason, async () => {
      const [open] = (await api.get(`/reconciliations?namespace=${namespace}&state=pending`)).items;
      return open?.approval.notAutomatic?.includes(reason) && open;
    });

  const fight = await fightIn(api, { namespace });
  expect(fight).toMatchObject({
    writers: [{ manager: "driftgate" }, { manager: "insister" }],
    cure: { kind: "leave-field" },
  });
  await waiting("fight over data.level");
  const before = await writes();

  // A new revision lifts the hourly limit on automatic approvals, so only the fight holds this one back.
  await api.push(namespace, [manifest("b")]);
  await waiting("fight over data.level");
  await until("two quiet times", () => Date.now() > Date.parse(fight.lastAt) + 8000);
  expect(await writes()).toBe(before);

  await stop();
  await until("the write", async () => (await admin.get(manifest("b"))).data.level === "1");
  const { endedAt, lastAt } = await fightIn(api, { namespace, state: "over" });
  expect(Date.parse(endedAt) - Date.parse(lastAt)).toBeGreaterThanOrEqual(16_000);
  expect(await writes()).toBe(before + 1);
});

test("removals count on either side, and the object's other fields are still written automatically", async () => {
  const namespace = await cluster.namespace("auto");
  const [adds, removes] = [configMap(namespace, "adds", { a: "1" }), configMap(namespace, "removes", { a: "1" })];
  for (const object of [adds, removes]) await admin.create(object, { manager: "kubectl-create" });
  await api.push(namespace, [adds, removes], { rules: [{ paths: ["data"], compare: "exact" }] });
  for (let round = 0; round < 3; round++) {
    await admin.patch(adds, "merge", { data: { a: null } }, { manager: "operator" });
    await admin.patch(removes, "merge", { data: { extra: "1" } }, { manager: "operator" });
    for (const object of [adds, removes])
      await until("the repair", async () => JSON.stringify((await admin.get(object)).data) === '{"a":"1"}');
  }
  expect((await fightIn(api, { namespace, name: "adds" })).cure.message).toContain("Something keeps removing data.a");
  expect((await fightIn(api, { namespace, name: "removes" })).cure.message).toContain("removes what operator adds");

  await api.call("PUT", `/sources/${namespace}/manifests`, { ...adds, data: { a: "1", b: "1" } });
  await until("the other field", async () => (await admin.get(adds)).data.b);
  expect(await fightIn(api, { namespace, name: "adds" })).toMatchObject({ endedAt: null });
});
