import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, onTestFinished, test } from "vitest";
import { policiesSchema } from "../../lib/policy/schema";
import { declarePolicies } from "../../lib/review/enforce";
import { isHandBack } from "../support/audit-log";
import { CHANGES, gist, stageChanges } from "../support/changes";
import { configMap, inNamespace, startTestEngine, widget, widgetCrd } from "../support/engine";
import { exchangeProxy } from "../support/exchanges";
import { sharedCluster } from "../support/shared-cluster";

const cluster = sharedCluster();
const { admin, audit, kubeconfig } = cluster;

async function start() {
  const [namespace, proxy] = await Promise.all([cluster.namespace(), exchangeProxy(kubeconfig)]);
  const gate = await startTestEngine({ kubeconfig: proxy.kubeconfig });
  await gate.put("app", { namespace, prune: true });
  const plansIn = async (engine) =>
    Promise.all((await engine.rows()).map(async ({ name }) => gist(await engine.object(name))));

  return {
    ...{ namespace, proxy, gate },
    written: async () =>
      (await audit.writes({ namespace, user: "driftgate" })).filter(({ code }) => code < 300).map(({ verb }) => verb),
    async expectPlansOfFreshStart(desired) {
      const fresh = await startTestEngine({ kubeconfig, namespace });
      await fresh.push(desired);
      await expect.poll(() => plansIn(gate), { timeout: 30_000 }).toEqual(await plansIn(fresh));
    },
  };
}

async function pending(verdict) {
  const started = await start();
  const { namespace, gate } = started;
  const bystander = configMap("bystander", {});
  const desired = await stageChanges(admin, namespace, (all) => gate.push([...all, bystander]), [["it", verdict]]);
  return {
    ...started,
    async expectAppliedOnce() {
      expect(await gate.apply("it")).toMatchObject({ verdict, state: "applied" });
      expect(await started.written()).toEqual(CHANGES[verdict].verbs);
      const live = await admin.get(inNamespace(namespace, configMap("it")));
      expect(live?.data).toEqual(CHANGES[verdict].to("it")?.data);
      await started.expectPlansOfFreshStart([...desired, bystander]);
      expect((await gate.history()).filter(({ object }) => object.name === "it")).toHaveLength(1);
    },
  };
}

const TIMED_OUT = {
  status: 504,
  headers: { "content-type": "application/json" },
  body: Buffer.from('{"kind":"Status","code":504,"reason":"Timeout","message":"the request may still be processed"}'),
};

describe.each([
  ["update", "PATCH"],
  ["create", "POST"],
  ["delete", "DELETE"],
  ["recreate", "DELETE"],
  ["recreate", "POST"],
])("the %s's %s", (verdict, method) => {
  const handsBack = ({ method, body }) => method === "PATCH" && isHandBack(JSON.parse(body));
  const isIt = (exchange) => exchange.writes && exchange.method === method && !handsBack(exchange);

  test("succeeds, but its answer is lost", async () => {
    const { proxy, expectAppliedOnce } = await pending(verdict);
    let sent = 0;
    proxy.handle(async (exchange) => {
      const real = await exchange.forward();
      return isIt(exchange) ? void sent++ : real;
    });
    await expectAppliedOnce();
    expect(sent).toBe(1);
  });

  test.each([
    ["Driftgate has found the object untouched", ({ url, method }) => method === "GET" && url.endsWith("/it"), 1],
    ["Driftgate has sent it again", isIt, 0],
  ])("times out, and takes effect only once %s", async (_, isCue, skipped) => {
    const { proxy, expectAppliedOnce } = await pending(verdict);
    let late;
    let landed;
    proxy.handle(async (exchange) => {
      if (!late && isIt(exchange)) return ((late = exchange), TIMED_OUT);
      if (!late || landed || !isCue(exchange)) return exchange.forward();
      const answer = skipped ? await exchange.forward() : null;
      landed = await late.forward();
      return answer ?? exchange.forward();
    });
    await expectAppliedOnce();
    expect(landed.status).toBeLessThan(300);
  });
});

test("a write that was lost on its way is not sent again once a freeze has begun", async () => {
  const { proxy, gate, written } = await pending("update");
  const freeze = { from: "2000-01-01T00:00:00Z", until: "2999-01-01T00:00:00Z" };
  proxy.handle((exchange) => {
    if (!exchange.writes) return exchange.forward();
    proxy.handle(null);
    return declarePolicies(gate.store, policiesSchema.parse([{ name: "holidays", freeze: [freeze] }])).then(() => {});
  });
  const approved = await gate.decide("approve", await gate.open("it"));
  await gate.untilReconciliation(approved, ({ state, approval }) => state === "approved" && approval?.frozen);
  expect(await written()).toEqual([]);
});

describe("with 30 ms of latency, and status changing 50 times a second,", () => {
  const service = (spec) => ({ apiVersion: "v1", kind: "Service", metadata: { name: "it" }, spec });
  const balancer = (port, more) => service({ type: "LoadBalancer", ports: [{ name: "web", port }], ...more });
  const address = (beat) => ({ loadBalancer: { ingress: [{ hostname: `b${beat}.example.com` }] } });
  const beats = (beat) => ({ beat });
  const awkward = { text: "<a> & \u2028 é \b", none: null, big: 9007199254740993n, small: 1e-7, list: [{}, []] };

  async function widgets(namespace, subresources) {
    const crd = widgetCrd(`${namespace}.example.com`);
    crd.spec.versions[0].subresources = subresources;
    await cluster.installCrd(crd);
    return [1, 2].map((size) => widget(crd.spec.group, "it", { size, awkward }));
  }

  function churn(target, statusAt, subresource) {
    let [beat, unanswered] = [0, 0];
    const timer = setInterval(async () => {
      if (unanswered >= 4) return;
      unanswered++;
      await admin.patch(target, "merge", { status: statusAt(++beat) }, { subresource }).catch(() => null);
      unanswered--;
    }, 20);
    onTestFinished(() => clearInterval(timer));
  }

  test.each([
    ["a custom resource is updated", (namespace) => widgets(namespace, { status: {} }), beats, "status", "update"],
    ["one whose status moves its generation is updated", (namespace) => widgets(namespace), beats, undefined, "update"],
    ["a Service, which has no generation, is updated", () => [balancer(80), balancer(81)], address, "status", "update"],
    [
      "a Service is recreated",
      () => ["a.example.com/x", "b.example.com/x"].map((loadBalancerClass) => balancer(80, { loadBalancerClass })),
      address,
      "status",
      "recreate",
    ],
    ["a Service is deleted", () => [balancer(80)], address, "status", "delete"],
  ])("%s", async (_, versions, statusAt, subresource, verdict) => {
    const { namespace, proxy, gate, written, expectPlansOfFreshStart } = await start();
    const [old, ...wanted] = await versions(namespace);
    const live = await admin.create(inNamespace(namespace, old), { manager: "kubectl-create" });
    const bystander = configMap("bystander", {});
    await gate.push([old, bystander]);
    churn(live, statusAt, subresource);
    // A status change within each delay, so that a busy machine cannot make the test easier.
    proxy.handle(async (exchange) => {
      const beat = admin.patch(live, "merge", { status: statusAt(Date.now()) }, { subresource }).catch(() => null);
      await Promise.all([sleep(30), beat]);
      return exchange.forward();
    });

    await gate.push([...wanted, bystander]);
    expect((await gate.object("it")).plan).toMatchObject({ verdict, verified: true });
    expect(await gate.apply("it")).toMatchObject({ state: "applied" });
    expect(await written()).toEqual(CHANGES[verdict].verbs);
    await expectPlansOfFreshStart([...wanted, bystander]);
  });

  test.each([
    ["a Service", () => [balancer(80), balancer(81)], address, "status", { ports: [{ name: "web", port: 82 }] }],
    ["a custom resource with no status subresource", (namespace) => widgets(namespace), beats, undefined, { size: 3 }],
  ])("an edit of %s just before its last try is not overwritten", async (_, versions, statusAt, subresource, spec) => {
    const { namespace, proxy, gate, written } = await start();
    const [old, wanted] = await versions(namespace);
    const live = await admin.create(inNamespace(namespace, old), { manager: "kubectl-create" });
    await gate.push([wanted]);
    proxy.handle(async (exchange) => {
      await admin.patch(live, "merge", { status: statusAt(Date.now()) }, { subresource });
      if (exchange.writes && exchange.body.includes('"test"'))
        await admin.patch(live, "merge", { spec }, { manager: "kubectl-edit" });
      return exchange.forward();
    });
    expect(await gate.apply("it")).toMatchObject({ state: "superseded" });
    expect((await admin.get(live)).spec).toMatchObject(spec);
    expect(await written()).toEqual([]);
  });
});
