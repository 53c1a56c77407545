import { existsSync, mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { removeFolder, temporaryFolder } from "../../e2e/support/temporary-folder";
import { Schedule } from "./schedule";

/** Follows top/source/inner/file with an interval of an hour, so that only the watch can bring a look. */
function follow() {
  const root = temporaryFolder();
  const [top, source, inner, file] = ["", "source", "source/inner", "source/inner/file"].map((path) =>
    join(root, "top", path),
  );
  const write = (text) => {
    mkdirSync(inner, { recursive: true });
    writeFileSync(file, text);
  };
  write("first");
  const looks = [];
  const look = async () => {
    looks.push(existsSync(file) ? readFileSync(file, "utf8") : "missing");
    if (existsSync(source)) schedule.watch([source, inner].filter(existsSync));
  };
  const schedule = new Schedule(3600, look, (error) => looks.push(error));
  onTestFinished(() => {
    schedule.stop();
    removeFolder(root);
  });
  schedule.poke();
  // A new watch brings a second look, which would find an edit that it missed.
  const sees = (...texts) => expect.poll(() => looks.slice(-texts.length), { timeout: 10_000 }).toEqual(texts);
  return { top, source, inner, write, sees };
}

test.for([
  ["is removed, and made again later", async ({ top, sees }) => (rmSync(top, { recursive: true }), sees("missing"))],
  ["is removed and made again at once", ({ source }) => rmSync(source, { recursive: true })],
  ["is moved aside for another", ({ source }) => renameSync(source, `${source}.old`)],
  ["has a folder inside it made again", ({ inner }) => rmSync(inner, { recursive: true })],
])("still watches a folder that %s", { timeout: 40_000 }, async ([, remove]) => {
  const followed = follow();
  await followed.sees("first", "first");
  await remove(followed);
  followed.write("second");
  await followed.sees("second", "second");
  followed.write("third");
  await followed.sees("third");
});
