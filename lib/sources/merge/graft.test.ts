import { expect, test } from "vitest";
import { provenanceOf, withProvenance } from "../../manifest/provenance";
import { graft } from "./graft";
import { standInSecret } from "./stand-ins";

const WORD = ["data", "word"];
function site(data, secret = [WORD]) {
  const object = { apiVersion: "v1", kind: "ConfigMap", metadata: { name: "site" }, data };
  return { object: withProvenance(object, { secret }), origin: { document: 1, line: 1 } };
}
const [base, blindBase] = [[site({ word: "real" })], [site({ word: "blind" })]];
const merging = (manifest) => graft({ base, blindBase, blindMerge: [manifest] }, "shop");

test("a real value goes back to its own place, and to no other", () => {
  const [{ object }] = merging(site({ word: "blind", copy: "blind" }, [])).manifests;
  expect(object.data).toEqual({ word: "real", copy: "blind" });
  expect(provenanceOf(object).secret).toEqual([WORD]);
});

test("a value that is made from a Secret in a new way never matches the live one", () => {
  const { manifests, guesses } = merging(site({ word: "real" }));
  expect([manifests[0].object.data.word === "real", guesses]).toEqual([false, []]);
});

test("a right guess does not pass for no change where the base could not be rendered blind", () => {
  const guess = site({ word: "real" }, []);
  expect(graft({ base, blindBase: base, blindMerge: [guess] }, "shop").guesses).toHaveLength(1);
});

test("a Secret's stand-in is the same whatever its texts are", () => {
  const holding = (word) =>
    standInSecret({
      metadata: { name: "vars", namespace: "shop", annotations: { copy: word } },
      data: { word: btoa(word), "values.yaml": btoa(`auth: {password: "${word}"}`) },
    });
  expect(holding("short")).toEqual(holding("much: longer"));
});
