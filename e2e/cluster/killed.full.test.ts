import { createHash } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, onTestFinished, test } from "vitest";
import { CHANGES, stageChanges } from "../support/changes";
import { folderOf } from "../support/command";
import { startServe } from "../support/driftgate";
import { configMap, inNamespace } from "../support/engine";
import { exchangeProxy } from "../support/exchanges";
import { sharedCluster } from "../support/shared-cluster";
import { until } from "../support/until";

const cluster = sharedCluster();
const { admin, audit } = cluster;

const SEEDS = process.env.KILL_SEEDS?.split(",").map(Number) ?? Array.from({ length: 50 }, (_, index) => index + 1);
const BATCH = ["recreate", "recreate", "recreate", "update", "update", "create", "delete"];
/** Whatever stays is handed back to its deployer by one more patch, and a kill may fall there too. */
const HAND_BACKS = BATCH.filter((verdict) => verdict !== "delete").length;
const WRITES = BATCH.flatMap((verdict) => CHANGES[verdict].verbs).length + HAND_BACKS;

/** With `late`, the write that was on its way reaches the API server only once the next process has read its object. */
const MOMENTS = [
  { of: "writes", when: "before" },
  { of: "writes", when: "after" },
  { of: "writes", when: "late" },
  { of: "requests", when: "after" },
  { of: "milliseconds" },
];
const fractionOf = (seed) => createHash("sha256").update(String(seed)).digest().readUInt32BE() / 2 ** 32;
const decision = ({ id, digest, object }) => ({ id, digest, confirm: object.name });

/** Calls `kill` at the moment, or at the batch's last write if that comes first. Gives what has been counted so far. */
function arm(proxy, { of, when, at }, kill) {
  const counted = { writes: 0, requests: 0, milliseconds: 0 };
  const began = performance.now();
  let killing;
  let late;
  if (of === "milliseconds") void sleep(at).then(() => (killing ??= kill()));

  proxy.handle(async (exchange) => {
    if (killing) {
      const answer = await exchange.forward();
      if (late?.isAbout(exchange)) await late.land();
      return answer;
    }
    counted.requests++;
    if (exchange.writes)
      Object.assign(counted, { writes: counted.writes + 1, milliseconds: performance.now() - began });
    if (!of || (!(of !== "milliseconds" && counted[of] > at) && counted.writes < WRITES)) return exchange.forward();

    if (when === "late") {
      const name =
        exchange.method === "POST" ? JSON.parse(exchange.body).metadata.name : /[^/?]+(?=\?|$)/.exec(exchange.url)[0];
      late = { isAbout: ({ url }) => url.endsWith(`/${name}`), land: () => ((late = null), exchange.forward()) };
    }
    await (killing = when === "after" ? exchange.forward().then(kill) : kill());
  });
  return counted;
}

/** One server and data folder, killed once for each seed. Counts what the kills left behind. */
async function killAtEach(seeds) {
  const found = { kills: 0, "not acknowledged": 0, "some writes made": 0, "a recreate's object missing": 0 };
  const [namespace, proxy] = await Promise.all([cluster.namespace(), exchangeProxy(cluster.kubeconfig)]);
  const options = { kubeconfig: proxy.kubeconfig, dataDir: folderOf({}) };
  let server = await startServe(options);
  onTestFinished(() => server.stop("SIGKILL"));
  const expected = {};

  async function written(prefix = "") {
    const verbs = {};
    for (const { name, verb, code } of await audit.writes({ namespace, user: "driftgate" }))
      if (code < 300 && name.startsWith(prefix)) (verbs[name] ??= []).push(verb);
    return verbs;
  }

  async function round(seed, planned) {
    const source = `seed-${seed}`;
    const batch = BATCH.map((verdict, index) => [`${source}-${verdict}-${index}`, verdict]);
    const [rejected, undecided] = [`${source}-rejected`, `${source}-undecided`];
    const push = (objects) => server.api.push(source, objects, { namespace, prune: true });
    await stageChanges(admin, namespace, push, [...batch, [rejected, "recreate"], [undecided, "update"]]);
    const all = async () => (await server.api.get(`/reconciliations?source=${source}`)).items;
    const states = async () => Object.fromEntries((await all()).map(({ object, state }) => [object.name, state]));
    const opened = await all();
    const decide = (verb, names) => {
      const items = opened.filter(({ object }) => names.includes(object.name)).map(decision);
      return server.api.call("POST", `/reconciliations/${verb}`, { items });
    };
    const names = batch.map(([name]) => name);
    await decide("reject", [rejected]);
    expect(await written(`${source}-`)).toEqual({});

    const counted = arm(proxy, planned, () => server.stop("SIGKILL"));
    const acknowledged = await decide("approve", names).catch(() => null);
    if (planned.of) {
      expect(await server.exited).toBe("SIGKILL");
      await proxy.drained();
      const soFar = Object.entries(await written(`${source}-`));
      found.kills++;
      found["not acknowledged"] += Number(!acknowledged);
      found["some writes made"] += Number(soFar.length > 0);
      found["a recreate's object missing"] += Number(
        soFar.some(([name, verbs]) => name.includes("recreate") && verbs.length === 1),
      );
      server = await startServe(options);
      // A decision that was never acknowledged may have been lost, but only whole, and before any write.
      if (!acknowledged && (await states())[names[0]] === "pending") {
        expect(await written(`${source}-`)).toEqual({});
        expect((await decide("approve", names)).items.map(({ state }) => state)).toEqual(names.map(() => "approved"));
      }
    }

    await until(`${source} to settle`, async () =>
      (await all()).every(({ state }) => !/^app(roved|lying)$/.test(state)),
    );
    proxy.handle(null);
    const applied = Object.fromEntries(names.map((name) => [name, "applied"]));
    expect(await states(), source).toEqual({ ...applied, [rejected]: "rejected", [undecided]: "pending" });
    expect(await all(), source).toHaveLength(opened.length);
    const history = (await server.api.get(`/history?source=${source}&type=approved&type=applied`)).items.reverse();
    for (const [name, verdict] of batch) {
      expected[name] = CHANGES[verdict].verbs;
      const story = history.filter(({ object }) => object.name === name).map(({ type, by }) => `${type} by ${by}`);
      expect(story, name).toEqual(["approved by admin", "applied by admin"]);
      const live = await admin.get(inNamespace(namespace, configMap(name)));
      expect(live?.data, name).toEqual(CHANGES[verdict].to(name)?.data);
    }
    expect(await written(), source).toEqual(expected);
    return counted;
  }

  const whole = await round(0, {});
  expect(whole.writes).toBe(WRITES);
  for (const seed of seeds) {
    const moment = MOMENTS[seed % MOMENTS.length];
    await round(seed, { ...moment, at: Math.floor(fractionOf(seed) * whole[moment.of]) });
  }
  return found;
}

test("kill -9 in a batch loses no decision, and repeats no write", { timeout: 3_600_000 }, async ({ annotate }) => {
  const found = await killAtEach(SEEDS);
  await annotate(JSON.stringify(found));
  expect(found.kills).toBe(SEEDS.length);
});
