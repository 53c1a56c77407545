import { sql } from "kysely";
import { expect, onTestFinished, test } from "vitest";
import { removeFolder, temporaryFolder } from "../../../e2e/support/temporary-folder";
import { openStore } from "../store";

async function open() {
  const dataDir = temporaryFolder();
  const store = await openStore({ dataDir });
  onTestFinished(() => store.close().then(() => removeFolder(dataDir)));
  const save = (...values) =>
    store.transaction(async ({ db }) => {
      for (const [index, value] of values.entries())
        await db
          .insertInto("singletons")
          .values({ name: `test ${index}`, value })
          .execute();
    });
  const saved = () => store.db.selectFrom("singletons").select("name").where("name", "like", "test%").execute();
  return { store, save, saved };
}

test("a full database refuses a transaction whole, says why, and is noticed when it has room again", async () => {
  const { store, save, saved } = await open();
  const limit = (pages) => sql.raw(`pragma max_page_count = ${pages}`).execute(store.db);
  const values = ["small", "large".repeat(100_000)];

  await limit(1);
  await expect(save(...values)).rejects.toMatchObject({ problem: { status: 503, database: true } });
  expect(store.health.problem).toContain("its disk is full (SQLITE_FULL)");
  expect(await saved()).toEqual([]);

  await limit(100_000);
  await store.health.recovered();
  expect(store.health.problem).toBeNull();
  await save(...values);
  expect(await saved()).toHaveLength(2);
});

test("a query's own error is no problem of the database", async () => {
  const { store, save } = await open();
  await save("once");
  await expect(save("twice")).rejects.toThrow("UNIQUE");
  expect(store.health.problem).toBeNull();
});
