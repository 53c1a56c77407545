import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { removeFolder, temporaryFolder } from "../../e2e/support/temporary-folder";
import { openDemoFolder } from "./demo-folder";

let dir;
beforeEach(() => void (dir = temporaryFolder()));
afterEach(() => removeFolder(dir));

async function start(seed, reset = false) {
  const folder = openDemoFolder(dir, reset);
  await folder.once("seed", seed).finally(folder.release);
}

test("a step that was cut off runs again, and one that finished does not", async () => {
  const seed = vi.fn().mockRejectedValueOnce(new Error("cut off"));
  await expect(start(seed)).rejects.toThrow("cut off");
  await start(seed);
  await start(seed);
  expect(seed).toHaveBeenCalledTimes(2);
});

test("a reset forgets the demo's state, and keeps the user's files", async () => {
  const seed = vi.fn();
  await start(seed);
  mkdirSync(join(dir, "server"));
  writeFileSync(join(dir, "notes.txt"), "mine");

  await start(seed, true);
  await start(seed);
  expect(seed).toHaveBeenCalledTimes(2);
  expect(["server", "notes.txt"].filter((name) => existsSync(join(dir, name)))).toEqual(["notes.txt"]);
});

test("a reset never deletes a folder that only shares a name with the demo's", () => {
  mkdirSync(join(dir, "server"));
  expect(() => openDemoFolder(dir, true)).toThrow("is not the demo's");
  expect(existsSync(join(dir, "server"))).toBe(true);
});

test("a reset of a folder in use is refused, and deletes nothing", () => {
  const running = openDemoFolder(dir, false);
  mkdirSync(running.server);
  expect(() => openDemoFolder(dir, true)).toThrow("in use by another Driftgate process");
  expect(existsSync(running.server)).toBe(true);
  running.release();
});
