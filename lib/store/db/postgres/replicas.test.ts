import { inspect } from "node:util";
import { pino } from "pino";
import { afterAll, beforeAll, beforeEach, expect, onTestFinished, test } from "vitest";
import { SECRET_KEY } from "../../../../e2e/support/database";
import { databaseOn, query, startPostgres } from "../../../../e2e/support/postgres";
import { relayTo } from "../../../../e2e/support/relay";
import { removeFolder, temporaryFolder } from "../../../../e2e/support/temporary-folder";
import { until } from "../../../../e2e/support/until";
import { ApiError } from "../../../model/error";
import { TOPICS } from "../../../model/records";
import { freePort } from "../../../sandbox/control-plane";
import { sharedSecret } from "../../declarations";
import { nextId } from "../../ids";
import { Forwarding } from "./forwarding";
import { openPostgresStore } from "./open";

const log = pino({ level: "silent" });
const never = new AbortController().signal;
const dataDir = temporaryFolder();
let postgres, url;
beforeAll(async () => void (postgres = await startPostgres()), 180_000);
afterAll(() => postgres.stop().then(() => removeFolder(dataDir)));
beforeEach(async () => void (url = await databaseOn(postgres.url)));

async function open(options = {}) {
  const store = await openPostgresStore({ databaseUrl: url, dataDir, secretKey: SECRET_KEY, log, ...options });
  onTestFinished(() => store.close());
  return store;
}

/** Campaigns for one role, and answers its calls. */
async function candidate(store, handle = (request) => Promise.resolve(request)) {
  const forwarding = new Forwarding(store, store.replicas, "role");
  const seat = { fenced: undefined, ask: (request) => forwarding.ask(request, never) };
  const start = async (fenced, term) => {
    seat.fenced = fenced;
    const stop = forwarding.answer(term, handle, log);
    return () => stop().then(() => void (seat.fenced = undefined));
  };
  const { stop } = await store.lead("role", start, log);
  onTestFinished(stop);
  return Object.assign(seat, { stop });
}

test("replicas that start at once agree on their secrets, and take turns to write", async () => {
  const stores = await Promise.all([open(), open(), open()]);
  const secrets = await Promise.all(stores.map((store) => sharedSecret(store, "token", nextId)));
  expect(new Set(secrets).size).toBe(1);
  expect(inspect(await query(url, "select * from singletons"))).not.toContain(secrets[0]);

  const count = async ({ db }) => {
    const { length } = await db.selectFrom("clusters").selectAll().execute();
    await db
      .insertInto("clusters")
      .values({ name: String(length) })
      .execute();
  };
  await Promise.all(Array.from({ length: 30 }, (_, n) => stores[n % 3].transaction(count)));
  expect(await query(url, "select from clusters")).toHaveLength(30);
});

test("an id sorts after those of a replica whose clock is ahead", async () => {
  const store = await open();
  const ahead = (Date.now() + 3_600_000) * 1000;
  await query(url, "update singletons set value = $1 where name = 'clock'", [ahead]);
  const tick = parseInt((await store.transaction(async () => nextId())).slice(0, 11), 36);
  expect(tick).toBeGreaterThan(ahead);
  expect(await query(url, "select value from singletons where name = 'clock'")).toEqual([{ value: String(tick) }]);
});

test("changes reach the other replica, and after a gap it is told that anything may have changed", async () => {
  const relay = await relayTo(url);
  const [one, other] = [await open(), await open({ databaseUrl: relay.url })];
  const changes = other.changes.follow(never)[Symbol.asyncIterator]();
  const change = () => one.transaction(async ({ changed }) => void changed.add("shares"));
  await change();
  expect((await changes.next()).value.topics).toEqual(["shares"]);
  one.changes.publish(["health"]);
  expect((await changes.next()).value.topics).toEqual(["health"]);

  relay.refuse();
  expect((await changes.next()).value.topics).toEqual(["clusters"]);
  relay.mend();
  expect((await changes.next()).value.topics).toEqual(TOPICS);
  await change();
  expect((await changes.next()).value.topics).toEqual(["shares"]);
});

test("a leader whose lock is gone commits nothing, even before it has heard of that", async () => {
  const relay = await relayTo(url);
  const store = await open({ databaseUrl: relay.url });
  const [first, second] = [await candidate(store), await candidate(await open())];
  expect([first, second].map(({ fenced }) => Boolean(fenced))).toEqual([true, false]);
  const { fenced } = first;
  await fenced.transaction(async () => undefined);

  // The session is the replica's first connection.
  relay.freezeFirst();
  const holder =
    "select pid from pg_locks where locktype = 'advisory' and mode = 'ExclusiveLock' group by pid having count(*) = 2";
  await query(url, `select pg_terminate_backend(pid, 10000) from (${holder}) as holder`);
  expect(store.replicas.session.isTrusted()).toBe(true);
  await expect(fenced.transaction(async () => undefined)).rejects.toThrow("Another replica is taking over");
  await until("the other to lead", () => second.fenced);
  relay.mend();
});

test("a call runs once on the leader, exactly as it was made, and never lies in the database unsealed", async () => {
  const seen = [];
  const leader = await candidate(await open(), async (request) => {
    seen.push(inspect(await query(url, "select * from calls")));
    if (request === "refuse") throw new ApiError("stale-rules", "No", { version: 2 });
    if (request === "crash") throw new Error("hunter2");
    return request;
  });
  const follower = await candidate(await open());
  const request = ["hunter2", undefined, 2n ** 62n + 1n];
  expect(await follower.ask(request)).toEqual(request);
  await expect(follower.ask("refuse")).rejects.toMatchObject({ problem: { status: 409, detail: "No", version: 2 } });
  await expect(follower.ask("crash")).rejects.toThrow(/^The leading replica's log has the details.$/);
  expect(seen).toHaveLength(3);
  expect(seen.join()).not.toContain("hunter2");
  expect(await query(url, "select from calls")).toEqual([]);

  await leader.stop();
  expect(await follower.ask("between leaders")).toBe("between leaders");
});

test("a call whose leader dies is not run again, and its caller is told", async () => {
  const relay = await relayTo(url);
  await candidate(await open({ databaseUrl: relay.url }), async () => relay.refuse());
  const follower = await candidate(await open());
  await expect(follower.ask("once")).rejects.toThrow("may or may not have done this");
});

test("what keeps it from starting is said without the password", async () => {
  await open();
  const withUrl = (parts) => ({ databaseUrl: Object.assign(new URL(url), parts).href });
  for (const [options, message] of [
    [{ secretKey: undefined }, "needs DRIFTGATE_SECRET_KEY"],
    [{ secretKey: "x".repeat(32) }, "is not this database's key"],
    [withUrl({ password: "hunter2" }), "password authentication failed"],
    [withUrl({ pathname: "/absent" }), '"absent" does not exist'],
    [withUrl({ port: await freePort() }), "ECONNREFUSED"],
    [{ databaseUrl: "postgresql://me:hunter2/x@127.0.0.1/db" }, "percent-encoded"],
    [{ databaseUrl: "postgresql://127.0.0.1:1/hunter2@127.0.0.1/db" }, "percent-encoded"],
    [{ databaseUrl: "mysql://me:hunter2@127.0.0.1/db" }, "must look like"],
  ]) {
    const error = await open(options).catch((thrown) => thrown);
    expect(error.message).toContain(message);
    expect(inspect(error, { depth: 9, showHidden: true })).not.toMatch(new RegExp(`hunter2|${postgres.password}`));
  }
});
