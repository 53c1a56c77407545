import { expect, test } from "vitest";
import { withProvenance } from "../manifest/provenance";
import { withStandingValues } from "./standing-values";

const [A, B] = ["drawnAAAAAA1", "drawnBBBBBB2"];
const [X, Y] = ["liveXXXXXXX1", "liveYYYYYYY2"];
const thing = (list) => ({ apiVersion: "example.com/v1", kind: "Thing", metadata: { name: "it" }, list });

function standing(list, live) {
  const drawn = list.flatMap((item, index) => {
    const text = item.password ?? item;
    const at = ["list", index, ...(item.password ? ["password"] : [])];
    return text.includes("drawn") ? [{ at, ...(text.length > A.length && { parts: text.split(/(drawn\w+)/) }) }] : [];
  });
  const { manifest, problems } = withStandingValues(withProvenance(thing(list), { drawn }), thing(live));
  return [manifest.list, problems.length];
}

const user = (login, password, role = "reader") => ({ login, password, role });

test.each([
  ["a new argument before it", ["-v", "-t", A, "-p", "80"], ["-t", X, "-p", "80"], ["-v", "-t", X, "-p", "80"], 0],
  ["a new argument after it", ["-t", A, "-v"], ["-t", X], ["-t", X, "-v"], 0],
  ["an argument that was dropped", [`--token=${A}`], ["-v", `--token=${X}`], [`--token=${X}`], 0],
  ["arguments that swapped", [`--b=${B}`, `--a=${A}`], [`--a=${X}`, `--b=${Y}`], [`--b=${Y}`, `--a=${X}`], 0],
  ["a value set by hand", ["-t", A], ["-t", "mine"], ["-t", "mine"], 0],
  ["a new argument in another's place", ["-t", A], ["-p", "80"], ["-t", A], 1],
  ["a new user", [user("new", B), user("old", A)], [user("old", X)], [user("new", B), user("old", X)], 0],
  ["a user who left", [user("b", B)], [user("a", X), user("b", Y)], [user("b", Y)], 0],
  [
    "a user who left, and a password by hand",
    [user("b", B)],
    [user("a", X), user("b", "hers")],
    [user("b", "hers")],
    0,
  ],
  ["a user's new role", [user("a", A, "admin")], [user("a", X)], [user("a", X, "admin")], 0],
])("a drawn value in a list stays with its item, after %s", (_, list, live, expected, warnings) => {
  expect(standing(list, live)).toEqual([expected, warnings]);
});
