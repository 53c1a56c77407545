import { expect, test } from "vitest";
import { withoutEquals } from "./cluster-flags";

test("only an = that directly follows a short flag is dropped", () => {
  expect(withoutEquals(["-n=shop", "-Rf=a=b", "-l=a=b"])).toEqual(["-n", "shop", "-Rf", "a=b", "-l", "a=b"]);
  const others = ["-ltier=web", "--context=a", "a=b", "--", "-n=x"];
  expect(withoutEquals(others)).toEqual(others);
});
