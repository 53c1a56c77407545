import { CompiledQuery } from "kysely";
import { expect, onTestFinished, test } from "vitest";
import { idsToJudge } from "./approvals";
import { dueWrites } from "./writes";
import { countOpenStates, reconciliationFacets } from "./facets";
import { findHeld } from "./gated";
import { openScratchStore } from "./previews";

/** The steps in which SQLite answers the one query of `read`. */
async function stepsOf(read) {
  const store = await openScratchStore();
  onTestFinished(() => store.close());
  let query;
  const db = store.db.withPlugin({
    transformQuery: ({ node, queryId }) => ((query = store.db.getExecutor().compileQuery(node, queryId)), node),
    transformResult: ({ result }) => Promise.resolve(result),
  });
  await read({ db });
  const { rows } = await store.db.executeQuery(CompiledQuery.raw(`explain query plan ${query.sql}`, query.parameters));
  return rows.map(({ detail }) => detail);
}

test.each([
  ["the writer", (reader) => dueWrites(reader, "prod", "shop"), /\(state=\?\)/],
  ["a gate", (reader) => findHeld(reader, { cluster: "prod" }), /\(state=\? AND requester>\?\)/],
  [
    "the policies' clock",
    (reader) => idsToJudge(reader, { cluster: "prod", at: new Date() }),
    /\(state=\? AND judge_at<\?\)/,
  ],
  ["the overview", countOpenStates, /\(state=\?\)/],
])("what %s asks again and again reads no closed reconciliation", async (_, read, search) => {
  expect(await stepsOf(read)).toEqual([expect.stringMatching(search)]);
});

test("facets are counted from an index, with no sorting", async () => {
  expect(await stepsOf((reader) => reconciliationFacets(reader, {}))).toEqual([
    expect.stringContaining("COVERING INDEX"),
  ]);
});
