import { expect, test } from "vitest";
import { bundledShape } from "./bundled-shape";
import { compareWrite } from "./compare-write";

const pod = (spec, metadata = {}) => ({
  apiVersion: "v1",
  kind: "Pod",
  metadata: { name: "web", namespace: "shop", uid: "1", ...metadata },
  spec,
});
const running = (env, more = {}) =>
  pod({ containers: [{ name: "web", env: Object.entries(env).map(([name, value]) => ({ name, value })) }], ...more });
const update = (before, after, rules = []) =>
  compareWrite({ verb: "update", before, after }, bundledShape(after), rules);
const create = (after, rules = []) => compareWrite({ verb: "create", before: null, after }, bundledShape(after), rules);
const CLOCK = [{ compare: "ignore", paths: ["spec.containers[*].env[name=AT]"] }];

test("removing what a manifest may leave to the server triggers", () => {
  const before = running({ A: "1" }, { nodeName: "one", dnsPolicy: "ClusterFirst", securityContext: {} });
  const { fields } = update(before, running({ A: "1" })).plan();
  expect(fields.map((field) => `${field.path} ${field.class}`)).toEqual([
    "spec.nodeName removed",
    "spec.dnsPolicy removed",
    "spec.securityContext removed",
  ]);
});

test("bookkeeping, status and finalizers do not", () => {
  const after = {
    ...pod({}, { resourceVersion: "9", generation: 2, finalizers: ["a/b"] }),
    status: { phase: "Running" },
  };
  expect(update(pod({}), after)).toBeNull();
});

test("a write cannot earn a rule by adding the label that it matches", () => {
  const rules = [{ compare: "ignore", match: { labels: { free: "yes" } }, paths: ["spec", "metadata.labels"] }];
  const free = { labels: { free: "yes" } };
  expect(update(pod({ hostname: "a" }), pod({ hostname: "b" }, free), rules).triggering).toHaveLength(2);
  expect(update(pod({ hostname: "a" }, free), pod({ hostname: "b" }, free), rules)).toBeNull();
});

test("a rule by managers admits nothing, since a requester chooses that name", () => {
  const managedFields = [{ manager: "vpa", operation: "Update", fieldsV1: { "f:spec": { "f:hostname": {} } } }];
  const [before, after] = ["a", "b"].map((hostname) => pod({ hostname }, { managedFields }));
  for (const more of [{}, { paths: ["spec"] }])
    expect(update(before, after, [{ compare: "ignore", managers: ["vpa"], ...more }]).triggering).toHaveLength(1);
});

test("no annotation excuses a write", () => {
  const annotations = {
    "argocd.argoproj.io/compare-options": "IgnoreExtraneous",
    "argocd.argoproj.io/hook": "Skip",
    "helm.sh/hook": "test",
    "helm.toolkit.fluxcd.io/driftDetection": "disabled",
    "kustomize.toolkit.fluxcd.io/reconcile": "disabled",
    "kustomize.toolkit.fluxcd.io/ssa": "Ignore",
    "kubectl.kubernetes.io/last-applied-configuration": JSON.stringify(pod({})),
  };
  const marked = (spec) => pod(spec, { annotations });
  expect(update(marked({ hostname: "a", subdomain: "a" }), marked({ hostname: "b" })).triggering).toHaveLength(2);
  expect(update(pod({}), marked({})).triggering).toHaveLength(6);
  expect(create(marked({ hostname: "a" })).terms).not.toEqual(create(marked({ hostname: "b" })).terms);
});

test("an ignored field is outside the terms of a create and of an update, and no other is", () => {
  for (const termsOf of [
    (env) => create(running(env), CLOCK).terms,
    (env) => update(running({ A: "0", AT: "0" }), running(env), CLOCK).terms,
  ]) {
    expect(termsOf({ A: "1", AT: "1" })).toEqual(termsOf({ A: "1", AT: "2" }));
    expect(termsOf({ A: "1", AT: "1" })).not.toEqual(termsOf({ A: "2", AT: "1" }));
  }
});
