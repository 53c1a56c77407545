import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterEach, beforeEach, describe, expect, test, vi } from "vitest";
import { openTestStore } from "../../e2e/support/database";
import { accessSchema } from "../config/access";
import { newTokenSchema } from "../model/records";
import { ChangeFeed } from "../store/db/change-feed";
import { afterRestore } from "../upkeep/after-restore";
import { ADMIN, Auth } from "./auth";
import { changesFor } from "./changes";
import { removePerson } from "./people";
import { personOf } from "./provider";
import { createToken, enableToken, revokeToken, tokensOf } from "./tokens";

const TOKEN = "a-token-too-long-to-guess";
const YEAR = 365 * 86_400;
const HERE = "192.0.2.1";
const oidc = { issuer: "https://id.example.com", clientId: "driftgate" };
const SHOP = { role: "approver", groups: ["shop"], namespaces: ["shop", "cart"] };

let dataDir, store, auth;
/** As after a restart, or on another replica. */
const authWith = (settings, token = TOKEN) =>
  new Auth(store, token, accessSchema.parse({ oidc, roles: [SHOP], ...settings }));
beforeEach(async () => {
  dataDir = mkdtempSync(join(tmpdir(), "driftgate-auth-"));
  store = await openTestStore(dataDir);
  auth = authWith();
});
afterEach(async () => {
  vi.useRealTimers();
  await store.close();
  rmSync(dataDir, { recursive: true });
});

const rows = (table) => store.db.selectFrom(table).selectAll().execute();
const identify = (credentials, by = auth) => by.identify({ address: HERE, ...credentials });
const issue = (caller, request) =>
  createToken(store, caller, newTokenSchema.parse({ name: "ci", role: "approver", ...request }));
const problem = (status) => ({ problem: { status } });

async function signIn(sub, groups = ["shop"]) {
  const { session } = await auth.signInAs(personOf({ sub, groups }, { ...oidc, groupsClaim: "groups" }), 1, HERE);
  return { session, identity: await identify({ session }) };
}

test("only the whole token identifies the admin", async () => {
  expect(await identify({ token: TOKEN })).toEqual(ADMIN);
  for (const token of ["", TOKEN.slice(0, -1), `${TOKEN}2`, TOKEN.toUpperCase(), undefined])
    expect(await identify({ token })).toBeNull();
  await expect(auth.signIn("wrong", HERE)).rejects.toMatchObject(problem(401));
});

test("a session and a token never stand in for each other", async () => {
  const { session } = await auth.signIn(TOKEN, HERE);
  const { token } = await issue(ADMIN);
  expect(await identify({ session })).toEqual(ADMIN);
  for (const credentials of [{ session, token: "wrong" }, { token: session }, { session: TOKEN }, { session: token }])
    expect(await identify(credentials)).toBeNull();
  await expect(auth.signIn(token, HERE)).rejects.toMatchObject(problem(401));
});

test("the database holds nothing that signs anyone in", async () => {
  const secrets = [(await auth.signIn(TOKEN, HERE)).session, (await signIn("ann")).session, (await issue(ADMIN)).token];
  await identify({ token: `${TOKEN}!` });
  const stored = JSON.stringify(await Promise.all(["sessions", "tokens", "failed_attempts", "history"].map(rows)));
  for (const secret of [TOKEN, ...secrets]) expect(stored).not.toContain(secret);
  for (const { id_hash } of await rows("sessions")) expect(await identify({ session: id_hash })).toBeNull();
  expect(await identify({ token: (await rows("tokens"))[0].token_hash })).toBeNull();
});

test("a change of admin token ends the admin's sessions, and a change of provider everyone else's", async () => {
  const sessions = [await auth.signIn(TOKEN, HERE), await signIn("admin")];
  const people = (by) => Promise.all(sessions.map(async ({ session }) => (await identify({ session }, by))?.person));
  expect(await people(authWith())).toEqual(["admin", "https://id.example.com#admin"]);
  expect(await people(authWith({}, "another"))).toEqual([undefined, "https://id.example.com#admin"]);
  expect(await people(authWith({ oidc: { ...oidc, issuer: "https://new.example.com" } }))).toEqual([
    "admin",
    undefined,
  ]);
});

describe("a token", () => {
  test("is its maker, with what it was given and they still hold", async () => {
    const { identity, session } = await signIn("ann");
    const { token } = await issue(identity, { namespaces: ["shop", "bank"], sources: ["web"] });
    const given = { namespaces: ["shop"], sources: ["web"] };
    expect(await identify({ token })).toMatchObject({
      person: identity.person,
      grants: [{ role: "approver", ...given }],
    });

    const under = async (binding) =>
      (await identify({ token }, authWith({ roles: [{ ...SHOP, ...binding }] })))?.grants;
    expect(await under({ role: "admin" })).toEqual([{ role: "approver", ...given }]);
    expect(await under({ role: "submitter" })).toEqual([{ role: "viewer", ...given }]);
    await expect(under({ namespaces: ["cart"] })).rejects.toThrow("no longer holds the role");
    expect(await identify({ session }, authWith({ roles: [] }))).toBeNull();
  });

  test("is listed with the rights that it has, and not those that were asked for", async () => {
    const { identity } = await signIn("ann");
    const grants = [{ role: "viewer", namespaces: ["shop", "cart"] }];
    expect(await issue(identity, { role: "viewer" })).toMatchObject({ grants });
    const listed = async (by) => (await tokensOf(store, by, ADMIN, { limit: 10 })).items[0].grants;
    expect([await listed(auth), await listed(authWith({ roles: [] }))]).toEqual([grants, []]);
    expect((await rows("history")).at(-1).message).toMatch(/^viewer in namespaces shop, cart, until/);
  });

  test("cannot be given what its maker lacks, or make another", async () => {
    const { identity } = await signIn("ann");
    for (const request of [{ role: "admin" }, { role: "submitter" }, { namespaces: ["bank"] }])
      await expect(issue(identity, request)).rejects.toMatchObject(problem(403));
    const bearer = await identify(await issue(ADMIN, { role: "admin" }));
    await expect(issue(bearer)).rejects.toMatchObject(problem(403));
  });

  test("is seen and revoked by its maker, by itself and by an admin", async () => {
    const [ann, bob] = [(await signIn("ann")).identity, (await signIn("bob")).identity];
    const [one, two] = [await issue(ann), await issue(ann)];
    const bearer = await identify(one);
    const counts = [ann, bob, bearer, ADMIN].map(
      async (caller) => (await tokensOf(store, auth, caller, { limit: 10 })).items.length,
    );
    expect(await Promise.all(counts)).toEqual([2, 0, 1, 2]);
    for (const caller of [bob, bearer])
      await expect(revokeToken(store, caller, two.id)).rejects.toMatchObject(problem(404));
    await revokeToken(store, bearer, one.id);
    await revokeToken(store, ADMIN, two.id);
    for (const token of [one, two]) await expect(identify(token)).rejects.toThrow("has been revoked");
    expect((await rows("history")).filter(({ type }) => type === "token-revoked")).toHaveLength(2);
  });

  test("lapses 30 days after its maker's last sign-in, and works again at their next", async () => {
    const { token, lapsesAt, createdAt } = await issue((await signIn("ann")).identity, { expiresInSeconds: YEAR });
    expect((Date.parse(lapsesAt) - Date.parse(createdAt)) / 86_400_000).toBeCloseTo(30, 2);
    vi.setSystemTime(Date.parse(lapsesAt) - 1);
    expect(await identify({ token })).not.toBeNull();
    vi.setSystemTime(lapsesAt);
    await expect(identify({ token })).rejects.toThrow("has lapsed");
    expect(await auth.recognise({ token })).toBeNull();
    await signIn("ann");
    expect(await identify({ token })).not.toBeNull();
  });

  test("for a pipeline takes an admin with no limit, and outlasts their sign-in, role and removal", async () => {
    auth = authWith({
      roles: [
        { role: "admin", groups: ["leads"] },
        { ...SHOP, role: "admin" },
      ],
    });
    const request = { pipeline: true, expiresInSeconds: YEAR };
    await expect(issue((await signIn("ann")).identity, request)).rejects.toMatchObject(problem(403));
    const { identity: lead } = await signIn("lead", ["leads"]);
    const [theirs, admins] = [await issue(lead, request), await issue(ADMIN, { expiresInSeconds: YEAR })];
    expect([theirs, admins]).toMatchObject([
      { pipeline: true, lapsesAt: null, createdBy: lead.name },
      { pipeline: true, lapsesAt: null },
    ]);

    expect(await removePerson(store, ADMIN, lead.person)).toMatchObject({ sessions: 1, tokens: 0 });
    vi.setSystemTime(Date.now() + 300 * 86_400_000);
    const after = authWith({ roles: [] });
    expect(await identify(theirs, after)).toMatchObject({ person: "admin", name: "pipeline ci", groups: [] });
    expect(await identify(admins, after)).not.toBeNull();

    expect(await removePerson(store, ADMIN, "admin")).toMatchObject({ tokens: 1 });
    await expect(identify(admins)).rejects.toThrow("has been revoked");
    expect(await identify(theirs)).toMatchObject({ person: "admin" });
  });

  test("is suspended by a restore until it is enabled, and one that was revoked stays so", async () => {
    const [wanted, leaked, revoked] = [await issue(ADMIN), await issue(ADMIN), await issue(ADMIN)];
    await revokeToken(store, ADMIN, revoked.id);
    await store.transaction(afterRestore);
    expect((await tokensOf(store, auth, ADMIN, { limit: 10 })).items).toMatchObject([
      { suspended: true },
      { suspended: true },
    ]);
    await expect(identify(wanted)).rejects.toMatchObject(problem(401));

    await enableToken(store, ADMIN, wanted.id);
    expect(await identify(wanted)).not.toBeNull();
    await expect(identify(leaked)).rejects.toThrow("suspended");
    await expect(enableToken(store, ADMIN, revoked.id)).rejects.toMatchObject(problem(404));
    expect((await rows("history")).filter(({ type }) => type === "token-enabled")).toHaveLength(1);
  });

  test("expires", async () => {
    const { token, expiresAt } = await issue(ADMIN);
    vi.setSystemTime(expiresAt);
    await expect(identify({ token })).rejects.toThrow("has expired");
  });
});

describe("failed attempts", () => {
  async function exhaust(by, address = HERE) {
    for (let n = 0; n < 20; n++) expect(await identify({ token: `guess-${n}`, address }, by)).toBeNull();
  }

  test("are limited by address, across restarts, for ten minutes, and lock nobody out", async () => {
    const { token } = await issue(ADMIN);
    await exhaust(auth);
    await expect(identify({ token: "more" }, authWith())).rejects.toMatchObject(problem(429));
    expect((await rows("history")).filter(({ type }) => type === "sign-in-failed")).toHaveLength(20);
    for (const good of [TOKEN, token]) expect(await identify({ token: good })).not.toBeNull();
    expect(await identify({ token: "more", address: "192.0.2.2" })).toBeNull();
    vi.setSystemTime(Date.now() + 601_000);
    expect(await identify({ token: "more" })).toBeNull();
  });

  test("count once for an old token that is tried again and again", async () => {
    for (let n = 0; n < 25; n++) expect(await identify({ token: "old" })).toBeNull();
    expect(await rows("history")).toHaveLength(1);
  });

  test("leave a guesser unable to tell when they have hit a short admin token", async () => {
    const weak = authWith({}, "short");
    await exhaust(weak);
    await expect(identify({ token: "short" }, weak)).rejects.toMatchObject(problem(429));
    expect(await identify({ token: "short", address: "192.0.2.2" }, weak)).toEqual(ADMIN);
  });
});

describe("an event stream", () => {
  const follow = async (credentials, feed, connection = new AbortController().signal) =>
    (await changesFor({ auth, feed, markOf: async () => "" }, credentials, connection))[Symbol.asyncIterator]();

  test("ends when another replica signs its session out, and gives no further change", async () => {
    const [{ session }, feed] = [await auth.signIn(TOKEN, HERE), new ChangeFeed()];
    const next = (await follow({ session }, feed)).next();
    await authWith().signOut(session);
    feed.publish(["history"]);
    expect((await next).done).toBe(true);
  });

  test("ends when its session expires, and the next sign-in clears the row away", async () => {
    vi.useFakeTimers();
    const { session, expiresAt } = await auth.signIn(TOKEN, HERE);
    const next = (await follow({ session }, new ChangeFeed())).next();
    vi.setSystemTime(expiresAt);
    await vi.advanceTimersToNextTimerAsync();
    expect((await next).done).toBe(true);
    await auth.signIn(TOKEN, HERE);
    expect(await rows("sessions")).toHaveLength(1);
  });

  test("leaves no timer behind when its connection closes", async () => {
    vi.useFakeTimers();
    const connection = new AbortController();
    await follow({ token: TOKEN }, new ChangeFeed(), connection.signal);
    connection.abort();
    expect(vi.getTimerCount()).toBe(0);
  });
});
