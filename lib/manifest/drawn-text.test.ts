import { expect, test } from "vitest";
import { drawsIn } from "./drawn-text";

const [A, B] = ["aaaaaaa1", "bbbbbbb2"];

test.each([
  ["the same text", ["u:", A, "@h"], "u:LIVE0001@h", ["LIVE0001"]],
  ["a password set by hand", ["u:", A, "@h"], "u:p@ss word!@h", ["p@ss word!"]],
  ["both sides changed", ["pg://two:", A, "@b/x"], "pg://one:LIVE0001@a/x", ["LIVE0001"]],
  ["a dropped ending", ["pw=", A, ""], "pw=LIVE0001?ssl=true", ["LIVE0001"]],
  ["a dropped line", ["pw=", A, "\n"], "pw=LIVE0001\nold=1\n", ["LIVE0001"]],
  ["lines that swapped", ["b=", B, "\na=", A, "\n"], "a=LIVE000A\nb=LIVE000B\n", ["LIVE000B", "LIVE000A"]],
  ["a new line", ["admin = ", A, "\nuser = ", B, "\n"], "admin = LIVE0001\n", ["LIVE0001", undefined]],
  ["a fixed word of the same length", ["x=database\npw=", A, "\n"], "x=database\n", [undefined]],
  ["a word with a changed start", ["new", A, ""], "oldLIVE0001", [undefined]],
  ["two that fit alike", ["c=", A, ";"], "a=LIVE0001;b=LIVE0002;", [undefined]],
])("drawn parts are looked for in %s", (_, parts, live, found) => {
  expect(drawsIn(live, { parts })).toEqual(found);
});

test("the earlier layout tells a draw from a fixed part that was dropped", () => {
  expect(drawsIn("LIVE0001-old", {}, { parts: ["", A, "-old"] })).toEqual(["LIVE0001"]);
});
