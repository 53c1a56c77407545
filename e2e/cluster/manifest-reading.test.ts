import { expect, test } from "vitest";
import { parseJson } from "../../lib/manifest/json-text";
import { parseManifests } from "../../lib/manifest/parse";
import { printYaml } from "../../lib/manifest/yaml";
import { sharedCluster } from "../support/shared-cluster";

const { kubectl } = sharedCluster();
const readByKubectl = async (text) =>
  parseJson(await kubectl(["patch", "--local", "--type=json", "-p=[]", "-o=json", "-f=-"], text));

const SPELLINGS = [
  ..."y N yes NO on Off tRue ~ Null nULL = << 22:22 2001-12-14 2001-12-14T21:59:43Z".split(" "),
  ..."0644 0o644 0O17 089 00 +1 1_000 _1 1_ 0x1F -0x1f 0b101 0b2 0x 1e3 12e03 1e 1e400 1.10 .5 -.5 5. 1_0.5 1.2.3".split(
    " ",
  ),
  ..."9223372036854775807 -9223372036854775808 0xFFFFFFFFFFFFFFFFF 1234567890123456789012345".split(" "),
  ...["!!str 1", "!!int '1'", "!!float 1", "!!binary aGk=", "!!timestamp 2001-12-14", "{on: 1, 1.10: 2, 0x10: 3}"],
  ...["{a: 1, a: 2}", "{a: 1, <<: {a: 2, b: 2}, b: 3}", "{<<: [{a: 1}, {a: 2, b: 2}]}", "{'<<': 1}"],
];

test("reads each spelling as kubectl does", async () => {
  const text = `apiVersion: x/v1\nkind: X\nmetadata: {name: a}\nvalues:\n${SPELLINGS.map((each) => `- ${each}\n`).join("")}`;
  expect(parseManifests(text)[0].object).toEqual(await readByKubectl(text));
});

test("prints text that kubectl reads back as text", async () => {
  const values = Object.fromEntries([...SPELLINGS, " a\n\nb ", "a\n\n"].map((each) => [each, each]));
  const object = { apiVersion: "x/v1", kind: "X", metadata: { name: "a" }, values, exact: 2n ** 63n - 1n };
  expect(await readByKubectl(printYaml(object))).toEqual(object);
});
