import { copyFileSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { Kysely } from "kysely";
import { expect, onTestFinished, test } from "vitest";
import { folderForTest } from "../../../e2e/support/test-folder";
import { votesIn } from "../approvals";
import { listPeople } from "../people";
import { openStore } from "../store";
import { openSqlite } from "./sqlite";

const FIXTURE = new URL("../../../e2e/fixtures/0.1.0/", import.meta.url);

test("the upgrade starts the 30 days, and finds the token behind each link and approval", async () => {
  const dataDir = folderForTest();
  copyFileSync(new URL("driftgate.db", FIXTURE), join(dataDir, "driftgate.db"));
  const old = new Kysely({ dialect: openSqlite(dataDir) });
  const person = "https://id.example.com#a";
  await old.insertInto("people").values({ person, issuer: "", subject: "a", name: "a", group_names: "[]" }).execute();
  const { id } = await old.selectFrom("reconciliations").select("id").where("state", "=", "pending").executeTakeFirst();
  await old
    .updateTable("reconciliations")
    .set({ votes: JSON.stringify([{ person }]) })
    .where("id", "=", id)
    .execute();
  await old.updateTable("shares").set({ id: "z1" }).execute();
  const entry = { person, reconciliation_id: id, created_at: "", search: "", summary: "" };
  const entries = [
    { ...entry, id: "z2", type: "shared", via: "token one (of two) (first)" },
    { ...entry, id: "z3", type: "approved", via: "token two (second)" },
  ];
  await old.insertInto("history").values(entries).execute();
  await old.destroy();

  const { key } = JSON.parse(readFileSync(new URL("expected.json", FIXTURE), "utf8"));
  const store = await openStore({ dataDir, secretKey: key });
  onTestFinished(() => store.close());
  const [{ lapsesAt }] = (await listPeople(store, { limit: 1 })).items;
  expect((Date.parse(lapsesAt) - Date.now()) / 86_400_000).toBeCloseTo(30, 1);
  expect(await store.db.selectFrom("shares").select("token_id").execute()).toEqual([{ token_id: "first" }]);
  const { votes } = await store.db
    .selectFrom("reconciliations")
    .select("votes")
    .where("id", "=", id)
    .executeTakeFirst();
  expect(votesIn(votes)).toEqual([{ person, token: "second" }]);
});
