import { expect, onTestFinished, test } from "vitest";
import { openTestStore } from "../../e2e/support/database";
import { removeFolder, temporaryFolder } from "../../e2e/support/temporary-folder";
import { listHistory } from "../store/history";
import { recordExpiries } from "./rules";

test("a rule's expiry is recorded once", async () => {
  const dataDir = temporaryFolder();
  const store = await openTestStore(dataDir);
  onTestFinished(async () => {
    await store.close();
    removeFolder(dataDir);
  });
  const rule = { paths: ["spec.replicas"], compare: "ignore", reason: "Sale", expiresAt: "2020-01-01T00:00:00Z" };
  await recordExpiries(store, "app", [rule]);
  await recordExpiries(store, "app", [rule]);
  expect((await listHistory(store, { limit: 10 })).items).toMatchObject([{ type: "rule-expired", comment: "Sale" }]);
});
