import { expect, test } from "vitest";
import { MASKED } from "@/lib/manifest/secret";
import { snippetOf } from "./snippet";

const observed = {
  kind: "Thing",
  spec: { ports: [{ port: 53, protocol: "UDP", name: "dns", targetPort: 1 }], args: ["--log", "no"], tags: ["a", "b"] },
};
const snippet = (path, object = observed) => snippetOf(object, { path, observed: "present" });

test.each([
  ["spec.ports[port=53,protocol=UDP].targetPort", "  ports:\n    - port: 53\n      protocol: UDP\n      targetPort: 1"],
  ["spec.args[1]", "  args:\n    - '--log'\n    - 'no'"],
  ["spec.tags[=b]", "  tags:\n    - b"],
])("nests %s with as much of its list as a merge needs", (path, text) => {
  expect(snippet(path).text).toBe(`spec:\n${text}\n`);
});

test("a masked value, and a deleted one, have no snippet", () => {
  expect(snippet("data.key", { kind: "Secret", data: { key: MASKED } }).reason).toContain("masked");
  expect(snippetOf(observed, { path: "spec.gone" }).reason).toContain("delete it from the manifest");
});
