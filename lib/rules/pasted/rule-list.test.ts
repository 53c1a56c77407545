import { load } from "js-yaml";
import { describe, expect, test } from "vitest";
import { compareObjects } from "../../plan";
import { ruleApplies } from "../rule";
import { ruleListSchema } from "./rule-list";

const read = (text) => ruleListSchema.parse(load(text));
const object = (apiVersion, kind, name, metadata = {}) => ({ apiVersion, kind, metadata: { name, ...metadata } });
const web = object("apps/v1", "Deployment", "web", { labels: { tier: "front" }, annotations: { team: "shop" } });
const issuesOf = (value) => ruleListSchema.safeParse(value).error.issues;

describe("Argo CD", () => {
  test("ignores a field for its path or for its manager, and takes no group for the core one", () => {
    const match = { group: "", kind: "Service" };
    expect(
      read(`
spec:
  ignoreDifferences:
    - kind: Service
      jsonPointers: [/metadata/annotations/a.example.com~1b~0c, /spec/ports/0/port]
      managedFieldsManagers: [mesh]`),
    ).toEqual([
      { match, paths: ['metadata.annotations["a.example.com/b~c"]', "spec.ports[0].port"], compare: "keep" },
      { match, managers: ["mesh"], compare: "keep" },
    ]);
  });

  test.each([
    [{ kind: "Deployment" }, false],
    [{ group: "*", kind: "*" }, true],
    [{ group: "app?", kind: "Dep*t", name: "web" }, true],
    [{ group: "*", kind: "*", name: "w*" }, false],
  ])("%j fits the Deployment: %s", (entry, fits) => {
    const [rule] = ruleListSchema.parse([{ ...entry, jsonPointers: ["/spec"] }]);
    expect(ruleApplies(rule, web)).toBe(fits);
  });

  test.each([
    ['.a.b[] | select(.name == "x") | .c', "a.b[name=x].c"],
    ['.a[]?|select(.name=="x|y" and .port == 80).c[0]', "a[name=x|y,port=80].c[0]"],
    [".webhooks[]?.clientConfig.caBundle", "webhooks[*].clientConfig.caBundle"],
    ['.data["a.b"]', 'data["a.b"]'],
    ['.data."a.b"', 'data["a.b"]'],
  ])("reads the jq %s", (jq, path) => {
    expect(ruleListSchema.parse([{ kind: "A", jqPathExpressions: [jq] }])[0].paths).toEqual([path]);
  });

  test.each([
    ['.a[] | select(.name != "x")', 'select(.name != "x")'],
    ['.a | select(.name == "x")', 'select(.name == "x")'],
    [".a | to_entries", "to_entries"],
    [".a, .b", ", .b"],
    [".a[1:]", "[1:]"],
    ["..", ".."],
  ])("refuses the jq %s by name, and in place", (jq, named) => {
    expect(issuesOf({ ignoreDifferences: [{ kind: "A", jqPathExpressions: [".ok", jq] }] })).toMatchObject([
      { path: ["ignoreDifferences", 0, "jqPathExpressions", 1], message: expect.stringContaining(`\`${named}\``) },
    ]);
  });

  test.each([{ jsonPointers: ["/data/8080"] }, { jqPathExpressions: [".data[]"] }])("%j goes into a map", (entry) => {
    const [desired, observed] = ["a", "b"].map((value) => [
      { ...object("v1", "ConfigMap", "c"), data: { 8080: value } },
    ]);
    const rules = ruleListSchema.parse([{ kind: "ConfigMap", ...entry }]);
    expect([...compareObjects({ desired, observed, rules })]).toMatchObject([{ verdict: "in-sync", problems: [] }]);
  });
});

describe("Flux", () => {
  test.each([
    [undefined, true],
    [{ group: "", kind: "(StatefulSet|Deployment)", version: "v1" }, true],
    [{ name: "we" }, false],
    [{ name: "^w.+$" }, true],
    [{ name: "w\\.b" }, false],
    [{ name: "api|w(?:e|a)b" }, true],
    [{ labelSelector: "tier in (front, back),!canary", annotationSelector: "team=shop" }, true],
    [{ labelSelector: "tier!=front" }, false],
  ])("the target %j fits the Deployment: %s", (target, fits) => {
    const [rule] = ruleListSchema.parse({ driftDetection: { ignore: [{ paths: ["/spec/replicas"], target }] } });
    expect(ruleApplies(rule, web)).toBe(fits);
  });

  test.each([
    [{ name: "(a+)+b" }, "`+`"],
    [{ name: "web-[0-9]" }, "`[`"],
    [{ name: "(a|b)".repeat(100) }, "more than 64 alternatives"],
    [{ name: "(a" }, "unclosed"],
    [{ labelSelector: "a > 1" }, '"a > 1"'],
  ])("refuses the target %j", (target, named) => {
    expect(issuesOf([{ paths: ["/spec"], target }])[0].message).toContain(named);
  });

  test("is not held up by a pattern that would stall a backtracking engine", () => {
    const [rule] = ruleListSchema.parse([{ paths: ["/spec"], target: { name: `${".*a".repeat(100)}b` } }]);
    expect(ruleApplies(rule, object("v1", "A", "a".repeat(250)))).toBe(false);
  });
});
