import { copyFileSync } from "node:fs";
import { expect, onTestFinished, test } from "vitest";
import { removeFolder, temporaryFolder } from "../../../e2e/support/temporary-folder";
import { openStore } from "../store";
import { columnOf, databaseIn, readingOnly } from "./data-folder";

test("after a clean stop, a copy of driftgate.db alone holds everything", async () => {
  const [dataDir, elsewhere] = [temporaryFolder(), temporaryFolder()];
  onTestFinished(() => [dataDir, elsewhere].forEach((folder) => removeFolder(folder)));
  const store = await openStore({ dataDir });
  const session = { id_hash: "kept", person: "", created_at: "", expires_at: "" };
  await store.transaction(({ db }) => db.insertInto("sessions").values(session).execute());
  await store.db.selectFrom("sessions").selectAll().execute();
  await store.close();

  copyFileSync(databaseIn(dataDir), databaseIn(elsewhere));
  expect(readingOnly(databaseIn(elsewhere), (copy) => columnOf(copy, "select id_hash from sessions"))).toEqual([
    "kept",
  ]);
});
