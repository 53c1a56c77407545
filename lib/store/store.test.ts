import { randomBytes } from "node:crypto";
import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { setImmediate } from "node:timers/promises";
import { sql } from "kysely";
import Database from "libsql";
import { pino } from "pino";
import { afterAll, afterEach, beforeEach, describe, expect, onTestFinished, test, vi } from "vitest";
import { SECRET_KEY } from "../../e2e/support/database";
import { databaseOn, startPostgres } from "../../e2e/support/postgres";
import { removeFolder, temporaryFolder } from "../../e2e/support/temporary-folder";
import { takePrecedence } from "../async/give-way";
import { objectQuerySchema } from "../model/records";
import { pausedChunksOf } from "./db/bulk";
import { openPostgresStore } from "./db/postgres/open";
import { loadObjects, newObject, objectHeads, saveObjects } from "./desired";
import { countVerdicts, objectFacets } from "./facets";
import { listObjects } from "./objects";
import { savePlans } from "./plans";
import { openStore } from "./store";

let dataDir;
beforeEach(() => void (dataDir = temporaryFolder()));
afterEach(() => removeFolder(dataDir));

const addSession = (id) => (transaction) => {
  transaction.changed.add("sources");
  return transaction.db
    .insertInto("sessions")
    .values({ id_hash: id, person: "", created_at: "", expires_at: "" })
    .execute();
};
const sessions = async (store) =>
  (await store.db.selectFrom("sessions").selectAll().orderBy("id_hash").execute()).map((row) => row.id_hash);

test("keeps its key in a private file, and opens what it sealed after a restart", async () => {
  const first = await openStore({ dataDir });
  const sealed = first.vault.seal({ password: "hunter2", big: 2n ** 62n + 1n });
  await first.close();

  const second = await openStore({ dataDir });
  expect(second.vault.unseal(sealed)).toEqual({ password: "hunter2", big: 2n ** 62n + 1n });
  expect(() => second.vault.unseal(`${sealed.slice(0, 40)}AAAA${sealed.slice(44)}`)).toThrow();
  for (const file of ["secret.key", "driftgate.db"]) expect(statSync(join(dataDir, file)).mode & 0o777).toBe(0o600);
  await second.close();
});

test("refuses a wrong, lost or short key, and still opens with the right one", async () => {
  const secretKey = "k".repeat(32);
  await expect(openStore({ dataDir, secretKey: "short" })).rejects.toThrow("at least 32 characters");
  await (await openStore({ dataDir, secretKey })).close();

  await expect(openStore({ dataDir, secretKey: "x".repeat(32) })).rejects.toThrow("is not this database's key");
  await expect(openStore({ dataDir })).rejects.toThrow("secret.key is missing");
  await (await openStore({ dataDir, secretKey })).close();
  for (const file of readdirSync(dataDir)) expect(readFileSync(join(dataDir, file), "latin1")).not.toContain(secretKey);
});

test("refuses a folder that is in use", async () => {
  const store = await openStore({ dataDir });
  await expect(openStore({ dataDir })).rejects.toThrow("in use");
  await store.close();
});

test("refuses a parameter on which libsql would abort the process", async () => {
  const store = await openStore({ dataDir });
  await expect(store.transaction(addSession(true))).rejects.toThrow("must be a string");
  await store.close();
});

test("takes writes again once another program has let go of the database", async () => {
  const store = await openStore({ dataDir });
  await sql`pragma busy_timeout = 0`.execute(store.db);
  const other = new Database(join(dataDir, "driftgate.db"));
  other.exec("begin immediate");
  await expect(store.transaction(addSession("a"))).rejects.toThrow("another program has locked");
  other.exec("rollback");
  other.close();

  await store.transaction(({ db }) => db.insertInto("clusters").values({ name: "new" }).execute());
  await store.health.recovered();
  expect(store.health.problem).toBeNull();
  await store.close();
});

test("a large write and its commit leave this thread free, and can be run again after a failure", async () => {
  const store = await openStore({ dataDir });
  const rows = Array.from({ length: 500 }, (_, n) => ({ name: `cluster-${n}` }));
  const steps = [];
  const insert = () =>
    store.transaction(async ({ db }) => {
      // Only work on another thread lets the event loop reach a tick that is asked for among promises.
      process.nextTick(() => steps.push("other"));
      const { numInsertedOrUpdatedRows } = await db.insertInto("clusters").values(rows).executeTakeFirst();
      steps.push(numInsertedOrUpdatedRows);
      process.nextTick(() => steps.push("other"));
    });
  await insert();
  expect(steps).toEqual(["other", 500n, "other"]);

  await expect(insert()).rejects.toThrow(/unique/i);
  await store.transaction(({ db }) => db.deleteFrom("clusters").execute());
  await insert();
  expect(await store.db.selectFrom("clusters").select("name").execute()).toHaveLength(500);
  await store.close();
});

test("a long transaction does not wait for pages, since every other write waits for it", async () => {
  const now = vi.spyOn(performance, "now").mockReturnValue(1e9);
  const end = takePrecedence();
  onTestFinished(() => (end(), now.mockRestore()));
  const chunks = [];
  let isOver = false;
  void (async () => {
    for await (const chunk of pausedChunksOf([1, 2, 3], 1)) chunks.push(chunk);
    isOver = true;
  })();
  for (let turn = 0; turn < 5; turn++) await setImmediate();
  expect([chunks, isOver]).toEqual([[[1], [2], [3]], true]);
});

let postgres;
afterAll(async () => (await postgres)?.stop());
async function openOnPostgres() {
  const databaseUrl = await databaseOn((await (postgres ??= startPostgres())).url);
  return openPostgresStore({ databaseUrl, dataDir, secretKey: SECRET_KEY, log: pino({ level: "silent" }) });
}

describe.each([
  ["SQLite", () => openStore({ dataDir })],
  ["PostgreSQL", openOnPostgres],
])("on %s", (_, open) => {
  test("a statement that failed can be run again", async () => {
    const store = await open();
    await store.transaction(addSession("a"));
    await expect(store.transaction(addSession("a"))).rejects.toThrow(/unique/i);
    await store.transaction(addSession("b"));
    expect(await sessions(store)).toEqual(["a", "b"]);
    await store.close();
  });

  test("does not cut text off at a NUL", async () => {
    const store = await open();
    await store.transaction(addSession("a\0b"));
    expect(await sessions(store)).toEqual(["a\uFFFDb"]);
    await store.close();
  });

  test("tells of changes after their commit, merged, and never of one that was rolled back", async () => {
    const store = await open();
    const changes = store.changes.follow(new AbortController().signal)[Symbol.asyncIterator]();
    const failing = store.transaction(async (transaction) => {
      transaction.changed.add("objects");
      await addSession("lost")(transaction);
      throw new Error("stop");
    });
    await expect(failing).rejects.toThrow("stop");
    await store.transaction(addSession("a"));
    await store.transaction(addSession("b"));

    expect((await changes.next()).value).toEqual({ topics: ["sources"] });
    expect(await sessions(store)).toEqual(["a", "b"]);
    const next = changes.next();
    await store.close();
    expect((await next).done).toBe(true);
  });

  test("a read does not wait for a transaction, and sees nothing of it before its commit", async () => {
    const store = await open();
    const names = () => store.db.selectFrom("clusters").select("name").execute();
    const during = await store.transaction(async ({ db }) => {
      await db.insertInto("clusters").values({ name: "new" }).execute();
      return names();
    });
    expect([during, await names()]).toEqual([[], [{ name: "new" }]]);
  });

  const headOf = (name, hash) => ({
    id: name,
    cluster: "c",
    ref: { apiVersion: "v1", kind: "ConfigMap", namespace: "shop", name },
    hash,
    claim: "1",
    manifest: { data: hash },
  });
  const hold = (store, heads) => {
    const saved = heads.map((head) => newObject(store.vault, { name: "app", cluster: "c" }, head));
    return store.transaction((transaction) => saveObjects(transaction, "app", "r", { saved, droppedIds: [] }));
  };

  test("remembers the manifest that was last in sync through later ones, even if its plan comes late", async () => {
    const store = await open();
    const settle = (head) => {
      const plan = {
        verdict: "in-sync",
        text: "{}",
        summary: "",
        resultHash: "",
        finishedHash: null,
        trackedUid: null,
      };
      return store.transaction((transaction) => savePlans(transaction, [{ ...plan, head, previous: head }]));
    };
    const previous = async () => (await loadObjects(store, ["a"]))[0].previous?.manifest.data;
    await hold(store, [headOf("a", "1")]);
    expect(await previous()).toBeUndefined();
    expect(await settle(headOf("a", "1"))).toEqual([{ hasOpen: false }]);
    for (const hash of ["1", "2", "1", "2", "3"]) {
      await hold(store, [headOf("a", hash)]);
      expect(await previous()).toBe("1");
    }
    expect(await settle(headOf("a", "2"))).toEqual([null]);
    expect(await previous()).toBe("2");
  });

  test("gives every head of a source that takes several pages, and seals each under a nonce of its own", async () => {
    const store = await open();
    await hold(
      store,
      Array.from({ length: 1001 }, (_, n) => headOf(`n${n}`, "1")),
    );
    expect(new Set((await objectHeads(store, "app")).map(({ id }) => id)).size).toBe(1001);
    expect(await store.db.selectFrom("objects").select("sealed_manifest").distinct().execute()).toHaveLength(1001);
  });

  test("batched jobs keep their order, share commits, and are finished by close", async () => {
    const store = await open();
    const order = [];
    const transactions = new Set();
    const jobs = Array.from({ length: 1200 }, (_, n) =>
      store.batched(async (transaction) => {
        transactions.add(transaction);
        return order.push(n);
      }),
    );
    await store.close();
    expect(await Promise.all(jobs)).toEqual(jobs.map((_, n) => n + 1));
    expect(transactions.size).toBe(3);
  });

  test("a batched job that fails takes no other with it, and leaves nothing behind", async () => {
    const store = await open();
    const jobs = Array.from({ length: 10 }, (_, n) =>
      store.batched(async (transaction) => {
        await addSession(String(n))(transaction);
        if (n === 3 || n === 9) throw new Error(`Job ${n} failed`);
        return (await sessions(transaction)).length;
      }),
    );
    const ends = await Promise.all(jobs.map((job) => job.catch(({ message }) => message)));
    expect(ends).toEqual([1, 2, 3, "Job 3 failed", 4, 5, 6, 7, 8, "Job 9 failed"]);
    expect((await sessions(store)).join("")).toBe("01245678");
    await store.close();
  });

  test("transactions that read and then write never overlap", async () => {
    const store = await open();
    const next = async (transaction) => addSession(String((await sessions(transaction)).length))(transaction);
    await Promise.all(Array.from({ length: 10 }, () => store.transaction(next)));
    expect((await sessions(store)).join("")).toBe("0123456789");
    await store.close();
  });

  test("lists page in the order of bytes, search for plain text, count in numbers, and take names of any length", async () => {
    const store = await open();
    const names = ["B", "a", "a b", "a-c", "ab", "a%", "é", randomBytes(4000).toString("hex")];
    names.push(...Array.from({ length: 3000 }, (_, n) => `z${n}`));
    const saved = names.map((name, n) => {
      const ref = { apiVersion: "v1", kind: "ConfigMap", namespace: "shop", name };
      const object = { id: `id${n}`, ref, claim: "claim", manifest: {}, hash: "hash" };
      return newObject(store.vault, { name: "app", cluster: "main" }, object);
    });
    await store.transaction((transaction) => saveObjects(transaction, "app", "revision", { saved, droppedIds: [] }));
    const list = (query) => listObjects(store, objectQuerySchema.parse(query));

    const first = await list({ limit: 4 });
    const second = await list({ limit: 4, cursor: first.nextCursor });
    const inOrder = saved.toSorted((a, b) => (a.sort_key < b.sort_key ? -1 : 1));
    expect([...first.items, ...second.items].map(({ id }) => id)).toEqual(inOrder.slice(0, 8).map(({ id }) => id));
    expect((await list({ q: "A%" })).items).toMatchObject([{ name: "a%" }]);
    expect((await list({ q: "\0" })).items).toEqual([]);
    expect((await countVerdicts(store)).unknown).toBe(names.length);
    expect(await objectFacets(store, {})).toMatchObject({ total: names.length });
    await store.close();
  });
});
