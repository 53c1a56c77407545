import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { removeFolder, temporaryFolder } from "../../e2e/support/temporary-folder";
import { configSchema } from "../config/schema";
import { appendAudit } from "../store/audit";
import { openStore } from "../store/store";
import { startRetention } from "./retention";

let dataDir, store;
beforeEach(async () => void (store = await openStore({ dataDir: (dataDir = temporaryFolder()) })));
afterEach(async () => {
  vi.useRealTimers();
  await store.close();
  removeFolder(dataDir);
});

function signInAt(time, count) {
  vi.setSystemTime(time);
  return store.transaction(async (transaction) => {
    for (let n = 0; n < count; n++) await appendAudit(transaction, { type: "signed-in", summary: time });
  });
}

test("old entries and sessions go in small transactions, and the audit log says so once", async () => {
  await signInAt("2030-01-02T23:59:59.999Z", 250);
  await signInAt("2030-01-03T00:00:00.000Z", 1);
  const session = (id_hash, expires_at) => ({ id_hash, person: "", created_at: "", expires_at });
  const sessions = [session("expired", "2030-01-10T11:00:00.000Z"), session("live", "2030-01-10T13:00:00.000Z")];
  await store.db.insertInto("sessions").values(sessions).execute();
  vi.setSystemTime("2030-01-10T12:00:00Z");
  const deliver = vi.spyOn(store.changes, "deliver");

  let started;
  const logged = await new Promise((info, error) => (started = startRetention(store, 7, { info, error })));
  const stop = await started;
  await stop();

  expect(logged).toEqual({ removed: { entries: 250 } });
  expect(deliver.mock.calls.filter(([topics]) => topics.has("history"))).toHaveLength(3);
  expect(await store.db.selectFrom("history").select(["type", "summary"]).orderBy("id").execute()).toEqual([
    { type: "signed-in", summary: "2030-01-03T00:00:00.000Z" },
    { type: "trimmed", summary: "Removed what ended before 2030-01-03, to keep 7 days" },
  ]);
  expect(await store.db.selectFrom("sessions").select("id_hash").execute()).toEqual([{ id_hash: "live" }]);
});

test("everything is kept unless a whole number of days is set", () => {
  expect(configSchema.parse({}).retention).toBeUndefined();
  for (const days of [0, -1, 1.5, "90d", 1e9])
    expect(configSchema.safeParse({ retention: { days } }).error.message).toContain("whole number of days");
});
