import { afterEach, beforeEach, describe, expect, test } from "vitest";
import { openTestStore } from "../../e2e/support/database";
import { removeFolder, temporaryFolder } from "../../e2e/support/temporary-folder";
import { printJson } from "../manifest/json-text";
import { digestOf } from "../plan";
import { newObject, saveObjects } from "../store/desired";
import { countOpenStates, countVerdicts } from "../store/facets";
import { nextId } from "../store/ids";
import { getObject, listObjects } from "../store/objects";
import { savePlans } from "../store/plans";
import { getReconciliation, listReconciliations } from "../store/reconciliations";
import { isMember, joinRevision } from "../store/revision-members";
import { removeSource } from "../store/sources";
import { transition } from "../store/transitions";
import { decide, decideBatch } from "./decide";
import { followPlan, withdrawAbandoned } from "./follow-plan";

const ada = { person: "ada", name: "ada", email: null, groups: [], grants: [] };

let dataDir, store;
beforeEach(async () => {
  dataDir = temporaryFolder();
  store = await openTestStore(dataDir);
});
afterEach(async () => {
  await store.close();
  removeFolder(dataDir);
});

/** Stores a plan for the object, as the engine would, and gives the id of the reconciliation that it opened. */
function plan(name, verdict, { writes = ["a"], sideEffects = [], doubt = null, basis = "same", desired = null } = {}) {
  const head = {
    id: name,
    cluster: "c",
    ref: { apiVersion: "apps/v1", kind: "Thing", namespace: "shop", name },
    hash: "h",
    claim: "1",
  };
  const row = newObject(store.vault, { name: "app", cluster: "c" }, { ...head, manifest: { metadata: { name } } });
  const body = { verdict, verified: !doubt, fields: [], impacts: [], problems: [], desired };
  const digest = digestOf({ subject: verdict, writes, sideEffects }, "key");
  const reviewed = { digest: ["create", "update", "recreate"].includes(verdict) ? digest : null, basis };
  return store.transaction(async (transaction) => {
    await saveObjects(transaction, "app", "r1", { saved: [row], droppedIds: [] });
    const memory = { finishedHash: null, trackedUid: null };
    await savePlans(transaction, [{ head, verdict, text: printJson(body), summary: "", resultHash: "", ...memory }]);
    return followPlan(transaction, name, { plan: body, ...reviewed, doubt: doubt && { cause: doubt, message: "" } });
  });
}
const get = (id) => getReconciliation(store, id);
const take = async (decision, id, more = {}) =>
  decide(store, ada, id, decision, { digest: (await get(id)).digest, ...more });
const EVENTS_TO = {
  ...{ pending: [], approved: ["approve"], rejected: ["reject"], resolved: ["resolve"], withdrawn: ["withdraw"] },
  ...{ applying: ["approve", "start"], applied: ["approve", "succeed"], failed: ["approve", "fail"] },
};
const force = (id, state, message) =>
  store.transaction(async (transaction) => {
    for (const event of EVENTS_TO[state]) await transition(transaction, [id], event, message);
  });
const problem = (code, more = {}) => ({ problem: { code, ...more } });

describe("decisions", () => {
  const ALLOWED = {
    pending: { approve: "approved", reject: "rejected" },
    approved: { reject: "rejected" },
    failed: { approve: "approved", reject: "rejected" },
    rejected: { reopen: "pending" },
    ...{ applying: {}, applied: {}, resolved: {}, withdrawn: {} },
  };

  test.each(Object.keys(ALLOWED))("from %s", async (state) => {
    for (const decision of ["approve", "reject", "reopen"]) {
      const id = await plan(decision, "update");
      await force(id, state);
      const next = ALLOWED[state][decision];
      if (next) expect(await take(decision, id)).toMatchObject({ state: next, decisions: [{ by: "ada", decision }] });
      else await expect(take(decision, id)).rejects.toMatchObject(problem("wrong-state"));
    }
  });

  test("a recreate is approved only with the object's name", async () => {
    const id = await plan("web", "recreate");
    await expect(take("approve", id, { confirm: "db" })).rejects.toMatchObject(problem("confirmation-required"));
    expect((await take("approve", id, { confirm: "web", comment: "go" })).decisions).toMatchObject([{ comment: "go" }]);
  });

  test("a batch has an outcome for each item, and records a repeated one once", async () => {
    const [good, stale] = [await get(await plan("good", "update")), await get(await plan("stale", "update"))];
    const successorId = await plan("stale", "update", { writes: ["b"] });
    const { items } = await decideBatch(store, ada, "approve", {
      items: [good, stale, { id: "none", digest: "" }, good],
    });
    expect(items).toMatchObject([
      { state: "approved" },
      problem("stale-digest", { successorId }),
      problem("not-found"),
      { state: "approved" },
    ]);
    expect((await get(good.id)).decisions).toHaveLength(1);
  });
});

describe("following the plan", () => {
  test.each([
    ["in-sync", "resolved"],
    ["invalid", "superseded"],
    ["orphaned", "withdrawn"],
    ["unknown", "pending"],
    ["update", "pending"],
  ])("an update that turns %s is %s", async (verdict, state) => {
    const id = await plan("web", "update");
    expect(await plan("web", verdict)).toBeNull();
    expect(await get(id)).toMatchObject({ state, successorId: null, verdict: "update", object: { verdict } });
  });

  test("a write in flight is left alone", async () => {
    const id = await plan("web", "update");
    await force(id, "applying");
    expect(await plan("web", "create")).toBeNull();
    expect((await get(id)).state).toBe("applying");
  });

  test("a failure stays until the object or its manifest moves, and its successor repeats it", async () => {
    const id = await plan("web", "update");
    await force(id, "failed", "denied");
    await plan("web", "invalid");
    expect((await get(id)).state).toBe("failed");
    const successorId = await plan("web", "update", { writes: ["b"], basis: "moved" });
    expect(await get(id)).toMatchObject({ state: "superseded", successorId, message: "denied" });
    expect((await get(successorId)).message).toContain("denied");
  });

  test("an approval given unverified covers a verified plan that writes nothing more", async () => {
    const id = await plan("web", "update", { writes: ["a", "b"], doubt: "prerequisite" });
    await take("approve", id);
    expect(await plan("web", "update", { writes: ["a"], sideEffects: ["x"] })).toBeNull();
    expect(await plan("web", "update", { writes: ["a", "c"] })).not.toBeNull();
  });

  test("a verified approval does not cover a new side effect", async () => {
    await take("approve", await plan("web", "update"));
    expect(await plan("web", "update", { sideEffects: ["x"] })).not.toBeNull();
  });

  test("an outage supersedes nothing unless the object or its manifest moved too", async () => {
    await plan("web", "recreate");
    expect(await plan("web", "update", { writes: ["a", "b"], doubt: "outage" })).toBeNull();
    expect(await plan("web", "update", { writes: ["c"], doubt: "outage", basis: "moved" })).not.toBeNull();
  });

  test("history outlives its source", async () => {
    const id = await plan("web", "update");
    await store.transaction(async (transaction) => {
      await removeSource(transaction, "app");
      await withdrawAbandoned(transaction, ["web"]);
    });
    expect(await get(id)).toMatchObject({
      state: "withdrawn",
      object: { source: "app", name: "web", reconciliationId: null },
    });
  });
});

describe("queries", () => {
  const names = async (query) => (await listObjects(store, { limit: 100, ...query })).items.map(({ name }) => name);

  test("filter and count, and take `q` as plain text", async () => {
    for (const name of ["a_b", "axb", "100%"]) await plan(name, name === "axb" ? "in-sync" : "update");
    expect(await names({ q: "A_B" })).toEqual(["a_b"]);
    expect(await names({ q: "%" })).toEqual(["100%"]);
    expect(await names({ q: "' or 1=1 --" })).toEqual([]);
    expect(await names({ q: "shop/a", group: "apps", verdict: ["in-sync"] })).toEqual(["axb"]);
    expect(await names({ group: "" })).toEqual([]);
    expect(await countVerdicts(store)).toMatchObject({ update: 2, "in-sync": 1, create: 0 });
    expect(await countOpenStates(store)).toMatchObject({ pending: 2, failed: 0 });
  });

  test.each(["oldest", "newest"])(
    "pages, %s first, neither skip nor repeat when rows leave between them",
    async (order) => {
      const ids = [];
      for (const name of "edcba") ids.push(await plan(name, "update"));
      const seen = [];
      let cursor;
      do {
        const page = await listReconciliations(store, { limit: 2, state: ["pending"], cursor, order });
        for (const { id } of page.items) seen.push((await take("reject", id)).id);
        cursor = page.nextCursor;
      } while (cursor !== null);
      expect(seen).toEqual(order === "oldest" ? ids : ids.toReversed());
      expect(await names({ cursor: (await listObjects(store, { limit: 3 })).nextCursor })).toEqual(["d", "e"]);
      await expect(names({ cursor: "not a cursor" })).rejects.toMatchObject(problem("invalid-request"));
    },
  );

  test("integers stay exact to 64 bits", async () => {
    const desired = { big: 2n ** 63n - 1n };
    const id = await plan("web", "update", { desired });
    expect((await get(id)).plan.desired).toEqual(desired);
    expect((await getObject(store, "web")).plan.desired).toEqual(desired);
  });
});

test("a member counts from when it joined a revision, and keeps that revision once the object moves on", async () => {
  const id = await plan("web", "update");
  const before = nextId();
  const moveTo = (revision_id) =>
    store.transaction(({ db }) => db.updateTable("objects").set({ revision_id }).execute());
  await moveTo("r2");
  await store.transaction((transaction) => joinRevision(transaction, "web"));
  expect(await isMember(store, { revisionId: "r2", asOf: before }, id)).toBe(false);
  expect(await isMember(store, { revisionId: "r2", asOf: nextId() }, id)).toBe(true);

  await moveTo("r3");
  expect(await get(id)).toMatchObject({ revisionId: "r2", object: { revisionId: "r3" } });
});
