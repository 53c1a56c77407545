import { expect, test } from "vitest";
import { noting } from "../manifest/provenance";
import { bundledShape } from "./bundled-shape";
import { appliedPartOf, planApplied } from "./plan-applied";

const entry = (manager, operation, fieldsV1) => ({ manager, operation, time: "2026-01-01T00:00:00Z", fieldsV1 });

/** A Secret that was applied with `stringData`, and perhaps edited. */
function secret(applier, password, ...others) {
  const managedFields = [entry(applier, "Apply", { "f:stringData": { "f:password": {}, "f:user": {} } }), ...others];
  const metadata = { name: "db", namespace: "shop", managedFields };
  return { apiVersion: "v1", kind: "Secret", metadata, data: { password: btoa(password), user: btoa("app") } };
}
const edit = entry("kubectl-patch", "Update", { "f:data": { "f:password": {} } });

function plan(manager, firstSeen, observed) {
  const shape = bundledShape(observed, []);
  const { manifest, unknown } = appliedPartOf(firstSeen, shape, manager);
  const desired = noting(manifest, { applied: { evidence: "managed-fields", manager, unknown } });
  const asking = planApplied({ desired, previous: desired, observed, shape });
  let step = asking.next();
  while (!step.done) step = asking.next({ kind: "unavailable", doubt: { cause: "outage", message: "" } });
  const { fields, patch } = step.value.plan;
  return { edits: fields.filter(({ triggers }) => triggers).map(({ path }) => path), hasPatch: patch.length > 0 };
}

test.each(["kubectl", "kustomize-controller"])(
  "an edit over %s has a patch only if the applied value was seen",
  (by) => {
    const [applied, edited] = [secret(by, "first"), secret(by, "second", edit)];
    expect(plan(by, applied, applied)).toEqual({ edits: [], hasPatch: false });
    expect(plan(by, edited, edited)).toEqual({ edits: ["data.password"], hasPatch: false });
    expect(plan(by, applied, edited)).toEqual({ edits: ["data.password"], hasPatch: true });
  },
);

test("within one second, kubectl apply is an edit only if it came after the deployer", () => {
  const keys = (...names) => ({ "f:data": Object.fromEntries(names.map((name) => [`f:${name}`, {}])) });
  const editsOf = (byKubectl, byArgo) => {
    const managedFields = [
      entry("argocd-controller", "Apply", byArgo),
      entry("kubectl-client-side-apply", "Update", byKubectl),
    ];
    const map = {
      apiVersion: "v1",
      kind: "ConfigMap",
      metadata: { name: "a", managedFields },
      data: { a: "1", b: "1" },
    };
    return plan("argocd-controller", map, map).edits;
  };
  expect(editsOf(keys("a", "b"), keys("a"))).toEqual([]);
  expect(editsOf(keys("b"), keys("a"))).toEqual(["data.b"]);
});

test("with no dry run to be had, a value that its deployer still owns is admission's work, and no edit", () => {
  const verdictOf = (manager) => {
    const map = { apiVersion: "v1", kind: "ConfigMap", metadata: { name: "a" }, data: { image: "web" } };
    const desired = noting(map, { applied: { evidence: "helm-record" } });
    const managedFields = [entry("helm", "Update", {}), entry(manager, "Update", { "f:data": { "f:image": {} } })];
    const observed = { ...map, metadata: { name: "a", managedFields }, data: { image: "mirror/web" } };
    const asking = planApplied({ desired, previous: desired, observed, shape: bundledShape(map, []) });
    let step = asking.next();
    while (!step.done) step = asking.next({ kind: "unavailable", doubt: { cause: "forbidden", message: "" } });
    return step.value.plan.verdict;
  };
  expect([verdictOf("helm"), verdictOf("kubectl-edit"), verdictOf("kubectl-client-side-apply")]).toEqual([
    "in-sync",
    "update",
    "update",
  ]);
});
