import { expect, test } from "vitest";
import { driftQuerySchema, historyQuerySchema } from "../../lib/model/records";
import { listDrifts } from "../../lib/store/drifts";
import { listHistory } from "../../lib/store/history";
import { withinScope } from "../../lib/store/scope";
import { trim } from "../../lib/upkeep/retention";
import { configMap, inNamespace, startTestEngine } from "../support/engine";
import { sharedCluster } from "../support/shared-cluster";
import { until } from "../support/until";

const cluster = sharedCluster();
const { admin, kubeconfig } = cluster;

const driftsIn = async (reader, query = {}) => (await listDrifts(reader, driftQuerySchema.parse(query))).items;
const entriesIn = async (reader) =>
  (await listHistory(reader, historyQuerySchema.parse({ type: ["drifted", "drift-ended"] }))).items.toReversed();

/** The source `app`, with one ConfigMap that a deployer has applied. */
async function installed(settings = {}) {
  const namespace = await cluster.namespace();
  const map = (data) => inNamespace(namespace, configMap("settings", data));
  await admin.apply(map({ a: "1", b: "1" }), { manager: "helm" });
  const engine = await startTestEngine({ kubeconfig });
  await engine.put("app", { namespace, ...settings });
  await engine.push([map({ a: "1", b: "1" })]);
  const edit = (data, manager = "kubectl-edit") => admin.patch(map(), "merge", { data }, { manager });
  const untilLast = (check, { store } = engine) =>
    until(`the last drift to satisfy ${check}`, async () => {
      const last = (await driftsIn(store)).at(-1);
      return last && check(last) && last;
    });
  return { namespace, map, engine, edit, untilLast };
}

test("an observed field keeps its first time through later edits, and its end is recorded with its writer", async () => {
  const { namespace, map, engine, edit, untilLast } = await installed({ mode: "observe" });
  expect(await driftsIn(engine.store)).toEqual([]);
  await edit({ a: "private" });
  const first = await untilLast(({ path }) => path === "data.a");
  expect(first).toMatchObject({ manager: "kubectl-edit", beganUnseen: false, endedAt: null });
  await edit({ b: "2" });
  const second = await untilLast(({ path }) => path === "data.b");
  expect((await engine.object("settings")).plan.fields.map(({ drift }) => drift.firstSeenAt)).toEqual([
    first.firstSeenAt,
    second.firstSeenAt,
  ]);
  await edit({ b: "3" }, "kubectl-patch");
  expect(await untilLast(({ manager }) => manager === "kubectl-patch")).toMatchObject({ id: second.id });

  await admin.apply(map({ a: "1", b: "1" }), { manager: "helm" });
  expect(await untilLast(({ ending }) => ending)).toMatchObject({ ending: "undone", endedBy: "helm" });
  const entries = await entriesIn(engine.store);
  expect(entries.map(({ summary }) => summary)).toEqual([
    "data.a changed by kubectl-edit",
    "data.b changed by kubectl-edit",
    "data.b changed by kubectl-patch",
    "data.a and data.b put back in the cluster by helm",
  ]);
  expect(entries[0].object).toMatchObject({ id: first.objectId, kind: "ConfigMap", namespace });

  const viewerOf = (name) => withinScope(engine.store, [{ role: "viewer", namespaces: [name] }]);
  expect(await entriesIn(viewerOf(namespace))).toEqual(entries);
  expect(await driftsIn(viewerOf(namespace))).toHaveLength(2);
  expect([await entriesIn(viewerOf("other")), await driftsIn(viewerOf("other"))]).toEqual([[], []]);

  await edit({ a: "again" });
  const open = await untilLast(({ ending }) => !ending);
  await trim(engine.store, 1, Date.now() + 3 * 86_400_000);
  expect(await driftsIn(engine.store)).toEqual([open]);
  expect(await entriesIn(engine.store)).toHaveLength(1);
});

test("each way in which drift ends is told from the others", async () => {
  const { namespace, map, engine, edit, untilLast } = await installed();
  async function endingAfter(value, act) {
    await edit({ a: value });
    const { id } = await untilLast(({ ending }) => !ending);
    await act();
    return until("its end", async () => (await driftsIn(engine.store)).find((drift) => drift.id === id).ending);
  }
  expect(await endingAfter("2", () => engine.apply("settings"))).toBe("applied");
  const [applied] = await engine.history({ state: ["applied"] });
  expect((await engine.reconciliation(applied.id)).plan.fields[0].drift).toMatchObject({ beganUnseen: false });
  expect(await endingAfter("3", () => engine.push([map({ a: "3", b: "1" })]))).toBe("adopted");

  const rules = [{ paths: ["data.a"], compare: "ignore" }];
  expect(await endingAfter("4", () => engine.put("app", { namespace, rules }))).toBe("excused");
  await engine.put("app", { namespace });
  expect(await untilLast(({ ending }) => !ending)).toMatchObject({ beganUnseen: true });

  expect(await endingAfter("5", () => admin.delete(map()))).toBe("deleted");
  expect(await untilLast(({ path }) => path === "")).toMatchObject({ manager: null, beganUnseen: false });
  await engine.sources.delete("app", "tester");
  expect(await untilLast(({ ending }) => ending)).toMatchObject({ ending: "untracked" });
});

test("drift outlasts a restart, and what arose meanwhile or before the first look has no known time", async () => {
  const { namespace, map, engine, edit, untilLast } = await installed({ mode: "observe" });
  await edit({ a: "2" });
  const seen = await untilLast(({ path }) => path === "data.a");
  await engine.stop();
  await edit({ b: "2" });

  const again = await startTestEngine({ kubeconfig, dataDir: engine.dataDir });
  const unseen = await untilLast(({ path }) => path === "data.b", again);
  expect(await driftsIn(again.store)).toEqual([seen, { ...unseen, beganUnseen: true }]);
  expect((await entriesIn(again.store))[1].summary).toBe("data.b changed by kubectl-edit, at a time that is not known");

  await again.put("late", { namespace, mode: "observe" });
  await again.push([map({ a: "1", b: "2" })], "late");
  expect(await driftsIn(again.store, { source: "late" })).toMatchObject([{ path: "data.a", beganUnseen: true }]);
});
