import { setTimeout as sleep } from "node:timers/promises";
import { expect, test, vi } from "vitest";
import { storePlans } from "../../lib/engine/queue/record";
import { configMap, inNamespace, startTestEngine } from "../support/engine";
import { exchangeProxy } from "../support/exchanges";
import { sharedCluster } from "../support/shared-cluster";

const cluster = sharedCluster();
const { admin, kubeconfig } = cluster;

/** After a write lands: when it is overwritten, and when its answer arrives. */
const DELAYS_MS = [0, 2, 10, 40];
const TIMINGS = DELAYS_MS.flatMap((overwrite) => DELAYS_MS.map((answer) => ({ overwrite, answer })));

test.each([1, TIMINGS.length])("a write that is undone at once opens a new review, %i at a time", async (count) => {
  const [namespace, proxy] = await Promise.all([cluster.namespace(), exchangeProxy(kubeconfig)]);
  const gate = await startTestEngine({ kubeconfig: proxy.kubeconfig, namespace });
  const names = Array.from({ length: count }, (_, n) => `web-${n}`);
  const live = (name) => inNamespace(namespace, configMap(name, { level: "2" }));
  for (const name of names) await admin.create(live(name), { manager: "controller" });
  await gate.push(names.map((name) => configMap(name, { level: "1" })));

  const overwrites = [];
  proxy.handle(async ({ url, writes, forward }) => {
    const answer = await forward();
    if (!writes) return answer;
    const timing = TIMINGS[overwrites.length % TIMINGS.length];
    const object = live(/web-\d+/.exec(url)[0]);
    overwrites.push(
      sleep(timing.overwrite).then(() => admin.patch(object, "merge", object, { manager: "controller" })),
    );
    return sleep(timing.answer, answer);
  });

  for (let round = 1; round <= (count === 1 ? 32 : 12); round++) {
    const open = await Promise.all(names.map(gate.open));
    await gate.approveAll(open);
    for (const reconciliation of open) expect(await gate.outcome(reconciliation)).toMatchObject({ state: "applied" });
    await Promise.all(overwrites);
    const reopened = async () =>
      (await gate.rows({ verdict: ["update"] })).filter(({ reconciliationId }) => reconciliationId !== null).length;
    await expect.poll(reopened, { timeout: 20_000 }).toBe(count);
    expect(overwrites).toHaveLength(round * count);
  }
});

test("an edit that a write found, and could not store, shows even if that write is never tried again", async () => {
  const [namespace, proxy] = await Promise.all([cluster.namespace(), exchangeProxy(kubeconfig)]);
  const gate = await startTestEngine({ kubeconfig: proxy.kubeconfig, namespace });
  const live = (level) => inNamespace(namespace, configMap("web", { level }));
  await admin.create(live("2"));
  await gate.push([configMap("web", { level: "1" })]);
  const open = await gate.open("web");

  proxy.handle(async ({ forward }) => {
    proxy.handle(null);
    await admin.patch(live("3"), "merge", live("3"));
    await gate.decide("reject", open);
    return forward();
  });
  const batchedItem = gate.store.batchedItem.bind(gate.store);
  const spy = vi.spyOn(gate.store, "batchedItem").mockImplementation((job, item) => {
    if (job !== storePlans) return batchedItem(job, item);
    spy.mockRestore();
    return Promise.reject(new Error("Not stored"));
  });
  await gate.decide("approve", open);

  await expect
    .poll(async () => (await gate.object("web")).plan.observed.data, { timeout: 15_000 })
    .toEqual({ level: "3" });
  expect(gate.logged.some(({ stack }) => stack?.includes("Not stored"))).toBe(true);
});

test("a plan that could not be stored is stored later, even if the source's settings changed meanwhile", async () => {
  const namespace = await cluster.namespace();
  const gate = await startTestEngine({ kubeconfig, namespace });
  const live = (level) => inNamespace(namespace, configMap("web", { level }));
  await admin.create(live("2"));
  await gate.push([configMap("web", { level: "1" })]);

  let fail;
  const spy = vi.spyOn(gate.store, "batchedItem").mockImplementation(() => {
    spy.mockRestore();
    return new Promise((_, reject) => (fail = reject));
  });
  await admin.patch(live("1"), "merge", live("1"));
  await expect.poll(() => fail, { timeout: 15_000 }).toBeDefined();
  await gate.put("app", { namespace, adopt: ["other"] });
  fail(new Error("Not stored"));

  await expect.poll(async () => (await gate.object("web")).verdict, { timeout: 15_000 }).toBe("in-sync");
});
