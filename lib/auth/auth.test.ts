import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { openTestStore } from "../../e2e/support/database";
import { ADMIN, Auth } from "./auth";

let dataDir, store, auth;
beforeEach(async () => {
  dataDir = mkdtempSync(join(tmpdir(), "driftgate-auth-"));
  store = await openTestStore(dataDir);
  auth = new Auth(store, "the-token");
});
afterEach(async () => {
  vi.useRealTimers();
  await store.close();
  rmSync(dataDir, { recursive: true });
});

const stored = () => store.db.selectFrom("sessions").selectAll().execute();

test("only the whole token identifies the admin", async () => {
  expect(await auth.identify({ token: "the-token" })).toEqual(ADMIN);
  for (const token of ["", "the-toke", "the-token2", "THE-TOKEN", undefined]) {
    expect(await auth.identify({ token })).toBeNull();
  }
  await expect(auth.signIn("wrong")).rejects.toMatchObject({ problem: { status: 401 } });
});

test("a session and a token never stand in for each other", async () => {
  const { session } = await auth.signIn("the-token");
  expect(await auth.identify({ session })).toEqual(ADMIN);
  expect(await auth.identify({ session, token: "wrong" })).toBeNull();
  expect(await auth.identify({ token: session })).toBeNull();
  expect(await auth.identify({ session: "the-token" })).toBeNull();
});

test("the database holds nothing that signs anyone in", async () => {
  const { session } = await auth.signIn("the-token");
  const [row] = await stored();
  expect(JSON.stringify(row)).not.toContain(session);
  expect(await auth.identify({ session: row.id_hash })).toBeNull();
});

test("a session outlives a restart, but not a change of token", async () => {
  const { session } = await auth.signIn("the-token");
  expect(await new Auth(store, "the-token").identify({ session })).toEqual(ADMIN);
  expect(await new Auth(store, "another").identify({ session })).toBeNull();
});

test("an expired session loses its long connections, and then its row", async () => {
  vi.useFakeTimers();
  const { session, expiresAt } = await auth.signIn("the-token");
  const valid = auth.whileValid({ session }, new AbortController().signal);
  await vi.advanceTimersToNextTimerAsync();
  expect(valid.aborted).toBe(false);

  vi.setSystemTime(expiresAt);
  await vi.advanceTimersToNextTimerAsync();
  expect(valid.aborted).toBe(true);
  await auth.signIn("the-token");
  expect(await stored()).toHaveLength(1);
});

test("a connection that closes leaves no timer behind", () => {
  vi.useFakeTimers();
  const connection = new AbortController();
  const valid = auth.whileValid({ token: "the-token" }, connection.signal);
  connection.abort();
  expect([valid.aborted, vi.getTimerCount()]).toEqual([true, 0]);
});
