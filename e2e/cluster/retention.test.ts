import { expect, test } from "vitest";
import { getRevision } from "../../lib/review/read";
import { createShare } from "../../lib/review/shares";
import { listHistory } from "../../lib/store/history";
import { trim } from "../../lib/upkeep/retention";
import { configMap, startTestEngine } from "../support/engine";
import { sharedCluster } from "../support/shared-cluster";

const cluster = sharedCluster();
const DAY = 86_400_000;
const TESTER = { person: "tester", name: "tester", grants: [] };

test("retention removes what is closed and old, and keeps what is open, current, shared or last written", async () => {
  const gate = await startTestEngine({ kubeconfig: cluster.kubeconfig, namespace: await cluster.namespace() });
  const { store } = gate;
  const column = async (table, name = "id") =>
    (await store.db.selectFrom(table).select(name).orderBy(name).execute()).map((row) => row[name]);
  const share = (subject, days) => createShare(store, TESTER, { ...subject, expiresInSeconds: (days * DAY) / 1000 });
  async function push(level, others = []) {
    const { revisionId } = await gate.push([configMap("a", { level }), ...others]);
    return { revisionId, id: (await gate.open("a")).id };
  }

  const shared = await push("1");
  await share({ reconciliationId: shared.id }, 30);
  const expired = await push("2");
  await share({ revisionId: expired.revisionId }, 1);
  await gate.apply("a");
  await push("3");
  const lastWritten = await gate.apply("a");
  const superseded = await push("4");
  const current = await push("5", [configMap("b", {})]);
  const rejected = await gate.decide("reject", await gate.open("b"));

  const entries = await column("history");
  expect(await trim(store, 7, Date.now())).toEqual({});
  expect(await column("history")).toEqual(entries);

  const later = Date.now() + 10 * DAY;
  expect(await trim(store, 7, later)).toMatchObject({ reconciliations: 1 });
  expect(await column("shares", "reconciliation_id")).toEqual([shared.id]);
  // Whoever submitted the superseded manifest is still a submitter of the open change.
  expect(await column("revisions")).toEqual([superseded.revisionId, current.revisionId]);
  expect(await column("reconciliations")).toEqual(
    [shared.id, lastWritten.id, superseded.id, current.id, rejected.id].sort(),
  );
  expect(await gate.reconciliation(shared.id)).toMatchObject({ state: "superseded", successorId: null });
  expect((await gate.reconciliation(rejected.id)).decisions).toHaveLength(1);
  expect((await gate.reconciliation(lastWritten.id)).decisions).toHaveLength(1);
  const live = { ...store, healthOf: async () => new Map() };
  expect(await getRevision(live, current.revisionId)).toMatchObject({ current: true });
  expect((await listHistory(store, { limit: 100, type: ["pushed"] })).items).toHaveLength(2);
  expect(await trim(store, 7, later)).toEqual({});
  expect(await gate.apply("a")).toMatchObject({ state: "applied" });

  await gate.sources.delete("app", "tester");
  await trim(store, 7, later + 30 * DAY);
  expect([await column("revisions"), await column("reconciliations")]).toEqual([[], []]);
  expect(await column("history", "type")).toEqual(["trimmed", "trimmed"]);
});
