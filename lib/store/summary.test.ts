import { pino } from "pino";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { SECRET_KEY } from "../../e2e/support/database";
import { fillStore } from "../../e2e/support/filled-store";
import { databaseOn, startPostgres } from "../../e2e/support/postgres";
import { removeFolder, temporaryFolder } from "../../e2e/support/temporary-folder";
import { SPANS } from "../model/drift";
import { summarySchema } from "../model/records";
import { STANDINGS } from "../model/standing";
import { openPostgresStore } from "./db/postgres/open";
import { listDrifts } from "./drifts";
import { objectFacets, reconciliationFacets } from "./facets";
import { listObjects } from "./objects";
import { withinScope } from "./scope";
import { listSources } from "./sources";
import { openStore } from "./store";
import { summarise } from "./summary";

const NOW = Date.parse("2026-03-04T10:31:07Z");
const limit = 1000;
const FILTERS = {
  inSync: { verdict: STANDINGS.inSync },
  byOwnership: { verdict: STANDINGS.inSync, evidence: "managed-fields" },
  outOfSync: { verdict: STANDINGS.outOfSync },
  unclear: { verdict: STANDINGS.unclear },
};

let postgres;
afterAll(() => postgres?.stop());
async function openOnPostgres({ dataDir }) {
  postgres = await startPostgres();
  const databaseUrl = await databaseOn(postgres.url);
  return openPostgresStore({ databaseUrl, dataDir, secretKey: SECRET_KEY, log: pino({ level: "silent" }) });
}

describe.each([
  ["SQLite", openStore],
  ["PostgreSQL", openOnPostgres],
])("on %s", (_, open) => {
  let store, empty;
  beforeAll(async () => {
    const dataDir = temporaryFolder();
    store = await open({ dataDir });
    empty = await summarise(store, {}, NOW);
    await fillStore(store, { sources: 12, objectsEach: 20, driftEvery: 4, now: NOW });
    return async () => {
      await store.close();
      removeFolder(dataDir);
    };
  }, 120_000);

  const viewer = () => withinScope(store, [{ role: "viewer", namespaces: ["shop-0"] }]);
  const drifts = async (reader, query) => (await listDrifts(reader, { limit, ...query })).items;
  const objectsIn = (some) => [...new Set(some.map(({ objectId }) => objectId))];

  test("an empty store has a summary", () => {
    expect(summarySchema.parse(empty)).toMatchObject({ sources: { total: 0 }, deployers: [], drift: { fields: 0 } });
  });

  test.each([
    ["everyone", () => store],
    ["a namespace's viewer", viewer],
  ])("for %s, each figure is the length of the list that it leads to", async (_, readerOf) => {
    const reader = readerOf();
    const { objects, deployers, namespaces, drift, review } = summarySchema.parse(await summarise(reader, {}, NOW));
    expect(Math.min(...Object.values(objects))).toBeGreaterThan(0);
    for (const { deployer, namespace, ...tally } of [objects, ...deployers, ...namespaces]) {
      for (const [figure, filter] of Object.entries(FILTERS)) {
        const query = { ...filter, deployer, namespace, limit };
        expect((await listObjects(reader, query)).items).toHaveLength(tally[figure]);
        expect((await objectFacets(reader, query)).total).toBe(tally[figure]);
      }
    }
    for (const { manager, fields, objects: count } of [drift, ...drift.writers]) {
      const listed = await drifts(reader, { state: "open", manager: manager === null ? "" : manager });
      expect([listed.length, objectsIn(listed).length]).toEqual([fields, count]);
    }
    for (const order of ["oldest", "riskiest"])
      expect(objectsIn(drift[order])).toEqual(objectsIn(await drifts(reader, { state: "open", order })).slice(0, 5));
    for (const { source, pending } of [review, ...review.sources])
      expect((await reconciliationFacets(reader, { source, state: ["pending"] })).total).toBe(pending);
  });

  test.each(SPANS)("each step of the %s counts the drift that was there during it", async (span) => {
    const { steps } = (await summarise(store, { span }, NOW)).plot;
    expect(steps.findIndex(({ until }) => Date.parse(until) > NOW)).toBe(steps.length - 1);
    for (const { from, until, carried, began } of steps) {
      const listed = await drifts(store, { from: from.replace(".000", ""), until });
      expect([listed.length, listed.filter(({ firstSeenAt }) => firstSeenAt >= from).length]).toEqual([
        carried + began,
        began,
      ]);
    }
  });

  test("the plot takes the shortest span that holds all the drift that its reader may see", async () => {
    expect((await summarise(store, {}, NOW)).plot.span).toBe("month");
    const [{ firstSeenAt }] = await drifts(viewer(), {});
    expect((await summarise(viewer(), {}, Date.parse(firstSeenAt) + 60_000)).plot.span).toBe("hour");
  });

  test("a namespace's viewer learns of no other", async () => {
    const summary = await summarise(viewer(), {}, NOW);
    expect(summary.sources).toEqual({ total: 2, failing: 0 });
    expect(summary.deployers.map(({ deployer }) => deployer).sort()).toEqual(["flux", "helm"]);
    expect(summary.namespaces).toMatchObject([{ namespace: "shop-0" }]);
    expect(JSON.stringify(summary)).not.toMatch(/payments|search|identity|monitoring|billing/);
  });

  test("the riskiest drift can be read page by page", async () => {
    const paged = [];
    for (let cursor = ""; cursor !== null;) {
      const page = await listDrifts(store, { order: "riskiest", limit: 7, cursor });
      paged.push(...page.items);
      cursor = page.nextCursor;
    }
    expect(paged).toEqual(await drifts(store, { order: "riskiest" }));
    expect([paged[0].impact, paged.at(-1).impact]).toEqual(["data-loss", null]);
    const { nextCursor } = await listDrifts(store, { limit: 1 });
    await expect(drifts(store, { order: "riskiest", cursor: nextCursor })).rejects.toThrow("cursor");
  });

  test("sources are found by name, deployer and state", async () => {
    const names = async (query, reader = store) =>
      (await listSources(reader, { limit, ...query })).items.map(({ name }) => name);
    expect(await names({ q: "SHOP flux" })).toEqual(["flux.shop-0.app-1"]);
    expect(await names({ q: "%" })).toEqual([]);
    expect(await names({ deployer: "own" })).toEqual(["own.billing-0.app-11", "own.search-0.app-5"]);
    expect(await names({ state: "failing" })).toEqual(["own.search-0.app-5"]);
    expect(await names({ state: "out-of-sync" }, viewer())).toEqual(["flux.shop-0.app-1", "helm.shop-0.app-0"]);
  });
});
