import { expect, test } from "vitest";
import { previewed } from "../../e2e/support/previewed";
import { noting } from "../manifest/provenance";
import { publicChanges } from "./public-changes";

const map = (data, name = "web") => ({ apiVersion: "v1", kind: "ConfigMap", metadata: { name, namespace: "a" }, data });
function editedBy(manager, object, keys) {
  const fieldsV1 = { "f:data": Object.fromEntries(keys.map((key) => [`f:${key}`, {}])) };
  const managedFields = [{ manager, operation: "Update", apiVersion: "v1", fieldsType: "FieldsV1", fieldsV1 }];
  return { ...object, metadata: { ...object.metadata, managedFields } };
}
const textOf = (objects, before, after) => {
  const { consequences, groups } = publicChanges(objects, { before, after });
  return [...consequences, ...groups].join("\n");
};

test("shows the repository's values, and nothing that only the cluster has", () => {
  const [before, after] = [map({ size: "small", host: "a.test" }), map({ size: "large", host: "a.test" })];
  const live = map({ size: "small", host: "live-host", "live-key": "live-text" });
  const text = textOf([previewed(after, editedBy("kubectl-edit", live, ["host", "live-key"]))], [before], [after]);
  expect(text).toContain('`"small"` → `"large"`');
  expect(text).toContain('`"<not in the repository>"` → `"a.test"`');
  expect(text).toContain("1 hand edit is reverted");
  expect(text).not.toMatch(/live-|kubectl-edit/);
});

test("quotes neither the API server nor an impact", () => {
  const [after, other] = [map({ size: "large" }), map({ a: "1" }, "other")];
  const problems = [{ severity: "error", message: "used: live-quota", path: "data.size" }];
  const impacts = [{ kind: "scale", message: "Scales from live-17", paths: [] }];
  const warnings = [{ severity: "warning", message: "live-warning" }];
  const objects = [
    previewed(after, map({}), { verdict: "invalid", problems }),
    previewed(other, map({}, "other"), { impacts, problems: warnings }),
  ];
  const text = textOf(objects, [], [after, other]);
  expect(text).toContain("**Refused:** `ConfigMap a/web`, at `data.size`");
  expect(text).not.toContain("live-");
});

test("leaves out what a template took from the cluster, drew at random, or holds as a credential", () => {
  const borrower = noting(map({ "live-key": "live-text" }, "live-name"), { borrows: true });
  const drawn = noting(map({ id: "live-draw", password: "live-password", size: "large" }), {
    drawn: [{ at: ["data", "id"] }],
  });
  const objects = [borrower, drawn].map(({ data, metadata }) => previewed(map(data, metadata.name), null));
  const text = textOf(objects, [], [borrower, drawn]);
  expect(text).toContain("2 objects are created");
  expect(text).toContain("large");
  expect(text).not.toContain("live-");
});

test("text from a manifest mentions nobody, and starts no line", () => {
  const after = map({ "@team": "x\n/merge\n@all `@ops` <!-- -->" }, "@lead\n/close");
  const text = textOf([previewed(after, map({}, after.metadata.name))], [], [after]);
  expect(text).toContain("@all");
  expect(text).not.toMatch(/^\s*\//m);
  expect(text.replace(/(`+).+?(?<!`)\1(?!`)/g, "")).not.toMatch(/[@<]/);
});

test("a hook is named but not counted, and a plan with no dry run counts as unchecked", () => {
  const [web, hook] = [map({ a: "1" }), map({}, "migrate")];
  const objects = [
    previewed(web, map({}), { verified: false }),
    { ...previewed(hook, null, { verdict: "skipped" }), mayRun: true },
  ];
  const changes = publicChanges(objects, { before: [], after: [web, hook] });
  expect([changes.objects.length, changes.unchecked]).toEqual([1, 1]);
  expect(changes.consequences).toContain("Hooks that may run: `ConfigMap a/migrate`");
});

test("earlier drift is only counted, and fails nothing", () => {
  const drift = (name, more) => ({ ...previewed(map({ a: "1" }, name), map({}, name), more), cause: "drift" });
  expect(publicChanges([drift("a"), drift("b", { verdict: "invalid" })], { before: [], after: [] })).toMatchObject({
    ...{ objects: [], refused: 0, groups: [], consequences: ["Left out: earlier drift in 1 other object"] },
  });
});

test("withholds a name that came from the cluster, also of an object that exists or is removed", () => {
  const marks = { borrows: true, borrowsName: true };
  const [before, after] = ["1", "2"].map((a) => noting(map({ a }, "live-name"), marks));
  const [removed, named] = [noting(map({}, "live-gone"), marks), noting(map({ a: "1" }), { borrows: true })];
  const objects = [
    previewed(map({ a: "2" }, "live-name"), map({ a: "1" }, "live-name")),
    previewed(map({}, "live-gone"), map({}, "live-gone"), { verdict: "orphaned" }),
    previewed(map({}, "live-generated"), null),
    previewed(map({ a: "1" }), map({})),
  ];
  const text = textOf(objects, [before, removed, named], [after, named]);
  expect(text).toContain("ConfigMap (name withheld)");
  expect(text).toContain("a/web");
  expect(text).not.toContain("live-");
});
