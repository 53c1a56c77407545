import { describe, expect, test } from "vitest";
import { LAST_APPLIED } from "../manifest/bookkeeping";
import { provenanceOf } from "../manifest/provenance";
import { sourceNameSchema } from "../model/records";
import { decodeRecord } from "../sources/helm-records";
import { markingBorrowed } from "./borrowed";
import { nameFor } from "./group";
import { isAtWork, releasesAmong } from "./releases";
import { traceOf } from "./trace";

const map = (metadata = {}) => ({
  apiVersion: "v1",
  kind: "ConfigMap",
  metadata: { name: "a", namespace: "shop", ...metadata },
});
const entry = (manager, operation, second, fieldsV1 = { "f:data": {} }) => ({
  manager,
  operation,
  time: `2026-01-01T00:00:0${second}Z`,
  fieldsV1,
});
const annotator = (manager, second = 1) =>
  entry(manager, "Update", second, { "f:data": {}, "f:metadata": { "f:annotations": { [`f:${LAST_APPLIED}`]: {} } } });
const annotated = (managedFields, applied = JSON.stringify(map())) =>
  map({ managedFields, annotations: { [LAST_APPLIED]: applied } });

describe("the last-applied annotation", () => {
  const kubectl = annotator("kubectl-client-side-apply");

  test.each([
    ["its writer owns it", annotated([kubectl])],
    ["kubectl has since applied server-side", annotated([kubectl, entry("kubectl", "Apply", 2)])],
    [
      "another deployer only labelled the object",
      annotated([kubectl, entry("Terraform", "Apply", 2, { "f:metadata": {} })]),
    ],
  ])("counts if %s", (_, object) => expect(traceOf(object).lastApplied).not.toBeNull());

  test.each([
    ["another deployer has since applied", annotated([kubectl, entry("argocd-controller", "Apply", 2)])],
    ["an edit was written into it", annotated([annotator("kubectl-replace")])],
    ["it was copied from another namespace", annotated([kubectl], JSON.stringify(map({ namespace: "other" })))],
    ["it is not JSON", annotated([kubectl], "{")],
  ])("does not count if %s", (_, object) => expect(traceOf(object).lastApplied).toBeNull());
});

test.each([
  ["store:/ConfigMap:shop/a", { kind: "application", name: "store" }],
  ["team_store:/ConfigMap:shop/a", { kind: "application", name: "store", namespace: "team" }],
  ["store:apps/Deployment:shop/a", { kind: "manager", name: "argocd-controller", namespace: "shop" }],
])("the tracking id %s counts only if it names its own object", (id, unit) => {
  const annotations = { "argocd.argoproj.io/tracking-id": id };
  expect(traceOf(map({ annotations, managedFields: [entry("argocd-controller", "Apply", 1)] })).home.unit).toEqual(
    unit,
  );
});

test("a release stands at its highest deployed record, with each that came later", () => {
  const record = (name, version, status) => ({ ...map({ labels: { name, version, status } }), kind: "Secret" });
  const records = [
    record("a", "11", "failed"),
    record("a", "9", "deployed"),
    record("a", "10", "failed"),
    record("a", "8", "superseded"),
  ];
  const [release, other] = releasesAmong([...records, record("b", "1", "uninstalled")]);
  expect(release.records.map(({ metadata }) => metadata.labels.version)).toEqual(["9", "10", "11"]);
  expect(other).toBeUndefined();
});

test("a pending release counts as at work, until its record has lain untouched for long", () => {
  const stateAfter = (seconds) => {
    const createdAt = String(Math.round(Date.now() / 1000) - seconds);
    return releasesAmong([map({ labels: { name: "a", version: "1", status: "pending-install", createdAt } })])[0].state;
  };
  expect([stateAfter(60), stateAfter(3600)].map(isAtWork)).toEqual([true, false]);
  expect(stateAfter(60).stamp).not.toBe(stateAfter(3600).stamp);
});

test("a record need not be compressed", async () => {
  const release = btoa(JSON.stringify({ manifest: JSON.stringify(map()) }));
  expect((await decodeRecord("ConfigMap", { data: { release } })).objects).toEqual([map()]);
});

test("an unknown manager is a deployer if it applied the object alone, and nothing owns that", () => {
  const pipeline = entry("pipeline", "Apply", 1);
  const homeOf = (managedFields, more) => traceOf(map({ managedFields, ...more }))?.home;
  expect(homeOf([pipeline, entry("kubectl-edit", "Update", 2)])).toMatchObject({ unit: { name: "pipeline" } });
  expect(homeOf([pipeline, entry("kubectl-create", "Update", 1)])).toBeNull();
  expect(homeOf([pipeline], { ownerReferences: [{ name: "maker" }] })).toBeUndefined();
});

test("an object that a controller owns counts only if it was deployed first", () => {
  const owning = { "f:metadata": { "f:ownerReferences": {} } };
  const owned = (...managedFields) => traceOf(map({ managedFields, ownerReferences: [{ controller: true }] }));
  expect(owned(entry("kubectl", "Apply", 1), entry("operator", "Update", 2, owning))).not.toBeNull();
  expect(owned(entry("kubectl", "Apply", 1, { "f:data": {}, ...owning }))).toBeNull();
  expect(owned(entry("operator", "Apply", 1, { "f:data": {}, ...owning }))).toBeNull();
});

test("every source gets a valid name of its own", () => {
  const units = ["web", "Web", "w".repeat(70), `${"w".repeat(70)}2`, "???"].map((name) => ({ kind: "manager", name }));
  const names = units.map((unit) => nameFor({ deployer: "other", unit }, null, () => false));
  names.push(nameFor({ deployer: "other", unit: units[0] }, null, (name) => name === "web"));
  expect(new Set(names.map((name) => sourceNameSchema.parse(name))).size).toBe(names.length);
});

test("a release's password is noted where its chart repeats it, but a plain word is not", () => {
  const secret = {
    ...map(),
    kind: "Secret",
    stringData: { password: "s3cret-value", token: "postgres", host: "db.example.com" },
  };
  const copy = { ...map(), data: { url: "db://app:s3cret-value@db", image: "postgres:17", host: "db.example.com" } };
  expect(provenanceOf(markingBorrowed([secret, copy])(copy)).secret).toEqual([["data", "url"]]);
});
