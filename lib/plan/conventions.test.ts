import { expect, test } from "vitest";
import { parseManifests } from "../manifest/parse";
import { whyKept } from "./conventions";
import { compareObjects } from "./local-plan";

const FLUX = "kustomize.toolkit.fluxcd.io";
const settings = (data, metadata = {}) => ({
  apiVersion: "v1",
  kind: "ConfigMap",
  metadata: { name: "settings", ...metadata },
  data,
});
const planOf = (desired, observed) =>
  [...compareObjects({ desired: [desired], observed: observed ? [observed] : [] })][0];

test.each([
  ["helm.sh/hook", "pre-install, post-upgrade", "skipped", "skipped", "update"],
  ["helm.sh/hook", "crd-install", "create", "update", "update"],
  ["argocd.argoproj.io/hook", "PreSync", "skipped", "skipped", "update"],
  [`${FLUX}/reconcile`, "Disabled", "skipped", "skipped", "skipped"],
  [`${FLUX}/ssa`, "Ignore", "skipped", "skipped", "skipped"],
  [`${FLUX}/ssa`, "IfNotPresent", "create", "skipped", "update"],
  [`${FLUX}/ssa`, "Override", "create", "update", "update"],
])("%s: %s is %s when missing, %s when different, and %s on the live object alone", (key, value, ...verdicts) => {
  const annotations = { [key]: value };
  const plans = [
    planOf(settings({ a: "1" }, { annotations })),
    planOf(settings({ a: "1" }, { annotations }), settings({ a: "2" })),
    planOf(settings({ a: "1" }), settings({ a: "2" }, { annotations })),
  ];
  expect(plans.map(({ verdict }) => verdict)).toEqual(verdicts);
  for (const { problems } of plans.filter(({ verdict }) => verdict === "skipped"))
    expect(problems[0].message).toContain(key);
});

test.each([
  ["Merge", "in-sync"],
  ["Override", "update"],
])("under ssa: %s, a key that kubectl added leaves the object %s", (value, verdict) => {
  const annotations = { [`${FLUX}/ssa`]: value };
  const managedFields = [{ manager: "kubectl-edit", operation: "Update", fieldsV1: { "f:data": { "f:b": {} } } }];
  const observed = settings({ a: "1", b: "2" }, { annotations, managedFields });
  expect(planOf(settings({ a: "1" }, { annotations }), observed).verdict).toBe(verdict);
});

test.each([
  { annotations: { "argocd.argoproj.io/sync-options": "Validate=false, Prune=false" } },
  { annotations: { "helm.sh/resource-policy": "keep" } },
  { labels: { [`${FLUX}/prune`]: "disabled" } },
])("%j keeps an object, from either side", (metadata) => {
  expect(whyKept(settings({}, metadata), settings({}))).toMatch(/^Its manifest has .* never pruned/);
  expect(whyKept(settings({}), settings({}, metadata))).toMatch(/^The live object has /);
});

test("skips a hook that has only a generateName", () => {
  const metadata = { name: undefined, generateName: "migrate-", annotations: { "argocd.argoproj.io/hook": "PreSync" } };
  const [{ object }] = parseManifests(JSON.stringify(settings({}, metadata)));
  expect(planOf(object).verdict).toBe("skipped");
});
