import { expect, test } from "vitest";
import { folderForTest } from "../../e2e/support/test-folder";
import { openStore } from "../store/store";
import { databaseAnswers } from "./readiness";

test("a database that hangs or is gone does not count as answering", async () => {
  const dataDir = folderForTest();
  const store = await openStore({ dataDir });
  // The transaction holds SQLite's one connection.
  expect(await store.transaction(() => databaseAnswers(store))).toBe(false);
  expect(await databaseAnswers(store)).toBe(true);
  await store.close();
  expect(await databaseAnswers(store)).toBe(false);
});
