import { afterEach, beforeEach, expect, test } from "vitest";
import { openTestStore } from "../../e2e/support/database";
import { removeFolder, temporaryFolder } from "../../e2e/support/temporary-folder";
import { auditFile } from "../operations/oversight";
import { appendAudit, listAudit } from "./audit";
import { declare } from "./declarations";
import { listHistory } from "./history";
import { withinScope } from "./scope";

let dataDir, store;
beforeEach(async () => {
  dataDir = temporaryFolder();
  store = await openTestStore(dataDir);
});
afterEach(async () => {
  await store.close();
  removeFolder(dataDir);
});

const append = (record) => store.transaction((transaction) => appendAudit(transaction, { summary: "", ...record }));
const list = async (filter = {}) => (await listAudit(store, { limit: 10, ...filter })).items;

test("the database refuses to change an entry, or to delete one without a record of that", async () => {
  await append({ type: "signed-in" });
  await expect(store.db.updateTable("history").set({ actor: "x" }).execute()).rejects.toThrow("append-only");
  await expect(store.db.deleteFrom("history").execute()).rejects.toThrow("append-only");
  await append({ type: "trimmed", message: "2999-01-01T00:00:00.000Z" });
  await expect(store.db.deleteFrom("history").execute()).rejects.toThrow("append-only");
  await store.db.deleteFrom("history").where("type", "=", "signed-in").execute();
  expect(await list()).toMatchObject([{ type: "trimmed" }]);
});

test("filters by who, type, source and time, and keeps sign-ins out of the history", async () => {
  const ann = { person: "oidc:1", name: "Ann", via: { type: "token", id: "t1", name: "ci" } };
  await append({ type: "signed-in", by: "Bo" });
  await append({ type: "pushed", by: ann, source: "app" });
  const pushed = [{ by: "Ann", person: "oidc:1", via: "token ci (t1)" }];
  for (const filter of [{ who: "Ann" }, { who: "oidc:1" }, { type: ["pushed"] }, { source: "app" }])
    expect(await list(filter)).toMatchObject(pushed);
  const [, { at }] = await list();
  expect([(await list({ since: at })).length, (await list({ until: at })).length]).toEqual([2, 0]);
  expect((await listHistory(store, { limit: 10 })).items.map(({ type }) => type)).toEqual(["pushed"]);
});

test("someone limited to a cluster reads no history of a deleted source whose name they have taken", async () => {
  await append({ type: "pushed", source: "app", summary: "On another cluster" });
  await append({ type: "source-deleted", source: "app" });
  await append({ type: "pushed", source: "app", summary: "On theirs" });
  await store.db.insertInto("sources").values({ name: "app", cluster: "eu", settings: "{}" }).execute();
  const scoped = withinScope(store, [{ role: "viewer", clusters: ["eu"] }]);
  expect((await listHistory(scoped, { limit: 10 })).items).toMatchObject([{ summary: "On theirs" }]);
});

test("exports every entry once, oldest first, one to a line", async () => {
  const summaries = Array.from({ length: 1001 }, (_, index) => `line\n${index}`);
  await store.transaction(async (transaction) => {
    for (const summary of summaries) await appendAudit(transaction, { type: "signed-in", summary });
  });
  const text = await new Response(auditFile(store, {}).text).text();
  expect(
    text
      .trimEnd()
      .split("\n")
      .map((line) => JSON.parse(line).summary),
  ).toEqual(summaries);
});

test("records how the configuration differs from that of the last start, and nothing if it does not", async () => {
  for (const role of ["viewer", "viewer", "admin"])
    await store.transaction((transaction) => declare(transaction, "roles", [{ role }]));
  expect((await list()).map(({ message }) => message)).toEqual([
    '- {"role":"viewer"}\n+ {"role":"admin"}',
    '+ {"role":"viewer"}',
  ]);
});
