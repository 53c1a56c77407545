import { expect, test } from "vitest";
import { findPlace, followPlace, placeIn } from "./place";

test("a place stays on its row when others come and go", () => {
  expect(followPlace({ id: "c", index: 2 }, [..."abcd"], [..."xyzbcd"])).toEqual({ id: "c", index: 4 });
});

test("a place whose row has left moves to the next that remains, or to the last", () => {
  expect(followPlace({ id: "c", index: 2 }, [..."abcdef"], [..."ef"])).toEqual({ id: "e", index: 0 });
  expect(followPlace({ id: "c", index: 2 }, [..."abc"], [..."ab"])).toEqual({ id: "b", index: 1 });
  expect(followPlace({ id: "a", index: 0 }, ["a"], [])).toBeUndefined();
});

test("a row that an address names is looked for in further pages, but not in all of them", () => {
  const ids = (count) => Array.from({ length: count }, (_, n) => `row-${n}`);
  const gone = { id: "gone", index: 150 };
  expect(findPlace(gone, ids(100), true)).toBeUndefined();
  expect(findPlace(gone, ids(1100), true)).toEqual({ id: "row-150", index: 150 });
  expect(findPlace(gone, ids(100), false)).toEqual({ id: "row-99", index: 99 });
});

test.each(["", "-1", "1.5", "x", "Infinity"])("the position %j in an address reads as the top", (at) => {
  expect(placeIn(new URLSearchParams({ row: "a", at }))).toEqual({ id: "a", index: 0 });
});
