import { expect, test } from "vitest";
import { folderForTest } from "../../e2e/support/test-folder";
import { openStore } from "../store/store";
import { databaseAnswers } from "./metrics";

test("a database that hangs or is gone does not count as answering", async () => {
  const dataDir = folderForTest();
  const store = await openStore({ dataDir });
  const hanging = store.db.withPlugin({
    transformQuery: ({ node }) => node,
    transformResult: () => new Promise(() => {}),
  });
  expect(await databaseAnswers({ db: hanging })).toBe(false);
  expect(await databaseAnswers(store)).toBe(true);
  await store.close();
  expect(await databaseAnswers(store)).toBe(false);
});
