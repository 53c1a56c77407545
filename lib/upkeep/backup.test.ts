import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { sql } from "kysely";
import Database from "libsql";
import { afterEach, beforeEach, expect, test } from "vitest";
import { removeFolder, temporaryFolder } from "../../e2e/support/temporary-folder";
import { appendAudit } from "../store/audit";
import { openStore } from "../store/store";
import { backUp, restore } from "./backup";

const secretKey = "k".repeat(32);
let root, store, file, dataDir;

beforeEach(async () => {
  root = temporaryFolder();
  [file, dataDir] = [join(root, "it's #1?.db"), join(root, "restored")];
  store = await openStore({ dataDir: join(root, "live 100%"), secretKey });
  await store.transaction((transaction) => note(transaction, "before"));
});
afterEach(async () => {
  await store.close();
  removeFolder(root);
});

const note = (transaction, summary) => appendAudit(transaction, { type: "signed-in", summary });
const take = () => backUp(join(root, "live 100%"), file);
const fromTheFuture = () => sql`insert into kysely_migration values ('9999-future', '2099-01-01')`.execute(store.db);

test("a backup taken during a transaction holds what was committed, privately and without the key", async () => {
  await store.transaction(async (transaction) => {
    await note(transaction, "uncommitted");
    await take();
  });
  expect(statSync(file).mode & 0o777).toBe(0o600);
  expect(readFileSync(file, "latin1")).not.toContain(secretKey);

  mkdirSync(join(dataDir, "restoring"), { recursive: true });
  writeFileSync(join(dataDir, "restoring", "whole"), "left by a restore that was killed");
  writeFileSync(join(dataDir, "secret.key"), `\uFEFF${secretKey}\r\n`);
  await restore(file, { dataDir });
  expect(readdirSync(dataDir).sort()).toEqual(["driftgate.db", "lock", "secret.key"]);
  const restored = await openStore({ dataDir });
  expect(await restored.db.selectFrom("history").selectAll().orderBy("id").execute()).toMatchObject([
    { summary: "before" },
    { type: "restored" },
  ]);
  await expect(restored.db.deleteFrom("history").execute()).rejects.toThrow("append-only");
  await restored.close();
});

test("a backup replaces no file, and makes no database where there is none", async () => {
  await expect(backUp(dataDir, file)).rejects.toThrow("holds no Driftgate database");
  await expect(backUp(dataDir, join(root, "nowhere", "b.db"))).rejects.toThrow("does not exist");
  writeFileSync(file, "precious");
  await expect(take()).rejects.toThrow("exists already");
  expect(readFileSync(file, "utf8")).toBe("precious");
  expect(existsSync(dataDir)).toBe(false);
});

test("a restore goes neither over data nor into a folder in use", async () => {
  await take();
  await expect(restore(file, { dataDir: join(root, "live 100%"), secretKey })).rejects.toThrow("in use");
  mkdirSync(dataDir);
  for (const name of ["driftgate.db-wal", "driftgate.db"]) {
    writeFileSync(join(dataDir, name), "precious");
    await expect(restore(file, { dataDir, secretKey })).rejects.toThrow(`${name} exists`);
    expect(readFileSync(join(dataDir, name), "utf8")).toBe("precious");
  }
});

const rewrite = (change) => () => writeFileSync(file, change(readFileSync(file)));
const edit = (statement) => () => new Database(file).exec(statement);

test.each([
  ["no key", () => undefined, undefined, "does not hold its key"],
  ["a wrong key", () => undefined, "x".repeat(32), "is not this backup's key"],
  ["an empty file", rewrite(() => ""), secretKey, "not a Driftgate backup"],
  ["a compressed file", rewrite(gzipSync), secretKey, "not a Driftgate backup"],
  ["another program's database", edit("drop table kysely_migration"), secretKey, "not a Driftgate backup"],
  ["half a file", rewrite((bytes) => bytes.subarray(0, bytes.length / 2)), secretKey, "damaged"],
  ["a file with a hole", rewrite((bytes) => bytes.fill(0, 16384, 32768)), secretKey, "damaged"],
  ["a newer version's file", edit("insert into kysely_migration values ('9999', '')"), secretKey, "A newer Driftgate"],
])("a restore with %s says so, and leaves nothing", async (_, spoil, key, message) => {
  await take();
  spoil();
  await expect(restore(file, { dataDir, secretKey: key })).rejects.toThrow(message);
  expect(readdirSync(dataDir)).toEqual(["lock"]);
});

test.each([
  ["left by a crash, with its journal", () => cpSync(join(root, "live 100%"), dataDir, { recursive: true })],
  ["with no journal", () => (mkdirSync(dataDir), backUp(join(root, "live 100%"), join(dataDir, "driftgate.db")))],
])("a newer version's database, %s, is refused with every byte as it was", async (_, copy) => {
  await fromTheFuture();
  await copy();
  const files = readdirSync(dataDir).filter((name) => /\.db(-wal)?$/.test(name));
  const bytes = () => files.map((name) => readFileSync(join(dataDir, name), "base64"));
  const before = bytes();
  await expect(openStore({ dataDir })).rejects.toThrow(/^A newer Driftgate wrote this database.*9999-future/);
  expect(bytes()).toEqual(before);
  expect(existsSync(join(dataDir, "secret.key"))).toBe(false);
});
