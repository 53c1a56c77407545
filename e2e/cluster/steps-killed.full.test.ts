import { createHash } from "node:crypto";
import { expect, onTestFinished, test } from "vitest";
import { getHookReport } from "../../lib/store/hook-runs";
import { folderOf } from "../support/command";
import { startServe } from "../support/driftgate";
import { configMap, inNamespace, startTestEngine } from "../support/engine";
import { exchangeProxy } from "../support/exchanges";
import { annotated, endPods, helmHook, pod, WAVE } from "../support/releases";
import { sharedCluster } from "../support/shared-cluster";
import { until } from "../support/until";

const cluster = sharedCluster();
const { admin, audit } = cluster;

const SEEDS = process.env.KILL_SEEDS?.split(",").map(Number) ?? [0, 1, 2];
const MIGRATE = helmHook(pod("migrate"), "pre-install", { policy: "before-hook-creation,hook-succeeded" });
const MANIFESTS = [
  MIGRATE,
  pod("db"),
  annotated(configMap("late", {}), { [WAVE]: "1" }),
  annotated(configMap("refused", {}), { [WAVE]: "1" }),
  helmHook(configMap("after", {}), "post-install"),
];
/** The admin's patches stand for the kubelet, so the log also shows that each wait was kept. */
const STORY = [
  ...["delete migrate", "create migrate", "kubelet migrate", "delete migrate"],
  ...["create db", "kubelet db", "create late", "create after"],
];
const fractionOf = (text) => createHash("sha256").update(text).digest().readUInt32BE() / 2 ** 32;

/** Seed 0 kills just after every write, and seed 1 just before. Any other kills at requests of its own choosing. */
function killsAt(seed) {
  const tried = new Set();
  let [requests, kills] = [0, 0];
  return ({ writes, method, url, body }) => {
    if (seed > 1) return kills < 4 && fractionOf(`${seed} ${requests++}`) < 0.08 && ++kills && "after";
    if (!writes || tried.has(method + url + body)) return false;
    tried.add(method + url + body);
    return seed === 0 ? "after" : "before";
  };
}

test.each(SEEDS)(
  "kill -9 among the steps repeats no write, and keeps their order (seed %i)",
  async (seed) => {
    const [namespace, proxy] = await Promise.all([cluster.namespace(), exchangeProxy(cluster.kubeconfig)]);
    await admin.create(inNamespace(namespace, MIGRATE));
    const options = { kubeconfig: proxy.kubeconfig, dataDir: folderOf({}) };
    let server = await startServe(options);
    onTestFinished(() => server.stop("SIGKILL"));
    const { revisionId } = await server.api.push("shop", MANIFESTS, { namespace });
    const { reconciliations } = await server.api.get(`/revisions/${revisionId}`);
    const decide = (verb, fits) => {
      const items = reconciliations.filter(({ object }) => fits(object.name)).map(({ id, digest }) => ({ id, digest }));
      return server.api.call("POST", `/reconciliations/${verb}`, { items });
    };
    await decide("reject", (name) => name === "refused");

    const when = killsAt(seed);
    let [kills, isUp] = [0, true];
    proxy.handle(async (exchange) => {
      const moment = isUp && when(exchange);
      if (!moment) return exchange.forward();
      isUp = false;
      if (moment === "after") await exchange.forward();
      await approving;
      server.child.kill("SIGKILL");
    });
    const approving = decide("approve", (name) => name !== "refused");
    await approving;

    let [hasMigrated, isReady] = [false, false];
    for (let outcome; outcome !== "rejected";) {
      outcome = await until("the next move", async () => {
        if (!isUp) {
          await server.exited;
          await proxy.drained();
          server = await startServe(options);
          [kills, isUp] = [kills + 1, true];
          return "restarted";
        }
        const revision = await server.api.get(`/revisions/${revisionId}`).catch(() => null);
        const step = revision?.steps.find(({ state }) => state === "running");
        const isCreated = async () => (await audit.writes({ namespace, name: "migrate", verb: "create" })).length > 0;
        if (!hasMigrated && step?.kind === "hook" && (await isCreated())) {
          await endPods(admin, namespace, "migrate", "Succeeded");
          hasMigrated = true;
        } else if (!isReady && step?.kind === "health") {
          await endPods(admin, namespace, "db", "Running");
          isReady = true;
        }
        expect(revision?.stoppedAt ?? null).toBeNull();
        return revision?.outcome === "rejected" && isUp && revision.outcome;
      });
    }
    proxy.handle(null);

    const all = (await audit.writes({ namespace, user: /^(driftgate|admin)$/ })).filter(
      ({ user, subresource, code }) => code < 300 && (user !== "admin" || subresource === "status"),
    );
    expect(all.map(({ user, verb, name }) => `${user === "admin" ? "kubelet" : verb} ${name}`)).toEqual(STORY);
    expect(kills).toBeGreaterThan(0);
  },
  600_000,
);

test("a failed hook's log is kept without the source's Secret values, before the hook is deleted", async () => {
  const [namespace, proxy] = await Promise.all([cluster.namespace(), exchangeProxy(cluster.kubeconfig)]);
  const stringData = { password: "correct-horse", key: "first-line-of-key\nsecond-line-of-key" };
  const log = `connecting with correct-horse\n${btoa("correct-horse")}\nsecond-line-of-key\nno such table\n`;
  // No kubelet runs here, so the proxy answers for it.
  proxy.handle(({ url, forward }) =>
    url.includes("/pods/migrate/log?") ? { status: 200, headers: {}, body: Buffer.from(log) } : forward(),
  );
  const gate = await startTestEngine({ kubeconfig: proxy.kubeconfig, namespace });
  const secret = { apiVersion: "v1", kind: "Secret", metadata: { name: "db" }, stringData };
  const hook = helmHook(pod("migrate"), "pre-install", { policy: "hook-failed" });
  await gate.push([configMap("settings", {}), helmHook(secret, "pre-install"), hook]);
  const [reviewed, masked] = [await gate.open("migrate"), await gate.open("db")];
  await gate.approveAll(await gate.history());
  await endPods(admin, namespace, "migrate", "Failed");

  expect((await gate.outcome(reviewed)).state).toBe("failed");
  const { logs } = await getHookReport(gate.store, reviewed.id);
  expect(logs[0].lines).toEqual(["connecting with <masked>", "<masked>", "<masked>", "no such table"]);
  expect(masked.plan.desired.data.password).toBe("<masked>");
  expect(await admin.get(inNamespace(namespace, hook))).toBeNull();
});

test("a hook whose Pod was never scheduled says why it has no log", async () => {
  const namespace = await cluster.namespace();
  const gate = await startTestEngine({ kubeconfig: cluster.kubeconfig, namespace });
  await gate.push([configMap("settings", {}), helmHook(pod("migrate"), "pre-install")]);
  const reviewed = await gate.open("migrate");
  await gate.approveAll(await gate.history());
  await endPods(admin, namespace, "migrate", "Failed");

  expect((await gate.outcome(reviewed)).state).toBe("failed");
  expect(await getHookReport(gate.store, reviewed.id)).toMatchObject({
    logs: [],
    problems: ["migrate has no log, since it was not scheduled on a node."],
  });
});
