import { expect, test } from "vitest";
import { MASKED } from "@/lib/manifest/secret";
import { snippetOf } from "./snippet";

const dns = { port: 53, protocol: "UDP", name: "dns", targetPort: 1 };
const thing = (spec, apiVersion = "v1") => ({
  apiVersion,
  kind: "Thing",
  metadata: { name: "it", labels: { a: "1", b: "2" } },
  spec,
});
const observed = thing({ ports: [dns], args: ["--log", "no"], tags: ["a", "b"] });
const desired = thing({ ports: [dns, { port: 80 }], args: ["--log", "no", "-v"], tags: ["c"], gone: 1 });
const snippet = (path, object = observed) => snippetOf({ observed: object, desired }, { path, observed: "present" });
const removal = (path) => snippetOf({ observed, desired }, { path });
const HEAD = "apiVersion: v1\nkind: Thing\nmetadata:\n  name: it\n";

test.each([
  ["spec.ports[port=53,protocol=UDP].targetPort", "  ports:\n    - port: 53\n      protocol: UDP\n      targetPort: 1"],
  ["spec.args[1]", "  args:\n    - '--log'\n    - 'no'"],
  ["spec.tags[=b]", "  tags:\n    - b"],
])("is a whole patch of %s, with as much of its list as a merge needs", (path, text) => {
  expect(snippet(path).text).toBe(`${HEAD}spec:\n${text}\n`);
});

test("a label goes beside the name", () => {
  expect(snippet("metadata.labels.b").text).toBe(`${HEAD}  labels:\n    b: '2'\n`);
});

test("a custom resource's list is given whole, since no patch merges it", () => {
  const custom = thing({ ports: [{ port: 1 }, { port: 2, name: "b" }] }, "example.com/v1");
  expect(snippet("spec.ports[port=2].name", custom).text).toContain("- port: 1\n    - port: 2\n      name: b\n");
});

test.each([
  ["spec.gone", "  gone: null"],
  ["spec.ports[port=80,protocol=TCP]", "  ports:\n    - port: 80\n      $patch: delete"],
  ["spec.args[2]", "  args:\n    - '--log'\n    - 'no'"],
])("takes %s out of the manifest, as it was taken out of the cluster", (path, text) => {
  expect(removal(path).text).toBe(`${HEAD}spec:\n${text}\n`);
});

test("a masked value, and a set's deleted item, have no snippet", () => {
  expect(snippet("spec.key", thing({ key: MASKED })).reason).toContain("masked");
  expect(removal("spec.tags[=c]").reason).toContain("delete it from the manifest");
});
