import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { getPreview, openScratchStore, savePreview } from "./previews";

let store;
beforeEach(async () => void (store = await openScratchStore()));
afterEach(async () => {
  vi.useRealTimers();
  await store.close();
});

const save = (source, mebibytes = 0) =>
  store.transaction((transaction) => savePreview(transaction, { source, filler: "x".repeat(mebibytes << 20) }, "ann"));
const isKept = ({ id }) => getPreview(store, id, () => true).then(Boolean, () => false);

test("a preview lasts seven days", async () => {
  vi.useFakeTimers({ toFake: ["Date"], now: new Date("2030-01-01") });
  const preview = await save("shop");
  vi.setSystemTime("2030-01-07T23:59:59Z");
  expect(await isKept(preview)).toBe(true);
  vi.setSystemTime("2030-01-08");
  expect(await isKept(preview)).toBe(false);
});

test("a source keeps its newest 100, and takes no room from another", async () => {
  const saved = [await save("other")];
  for (let count = 0; count < 101; count++) saved.push(await save("shop"));
  expect(await Promise.all(saved.slice(0, 3).map(isKept))).toEqual([true, false, true]);
});

test("a large preview pushes out older ones, but one that is too large does not", async () => {
  const saved = [await save("shop", 33), await save("shop", 33)];
  await expect(save("shop", 64)).rejects.toThrow("64 MiB");
  expect(await Promise.all(saved.map(isKept))).toEqual([false, true]);
});
