import { expect, test } from "vitest";
import { sameDuration } from "../manifest/duration";
import { bundledShape, planObject, planOffline, shapeOfKind } from ".";

const RELEASE = { "meta.helm.sh/release-name": "shop", "meta.helm.sh/release-namespace": "shop" };

const settings = (data, metadata = {}) => ({
  apiVersion: "v1",
  kind: "ConfigMap",
  metadata: { name: "a", ...metadata },
  data,
});
const owning = (manager, ...keys) => {
  const fieldsV1 = { "f:data": Object.fromEntries(keys.map((key) => [`f:${key}`, {}])) };
  return { manager, operation: "Update", fieldsV1 };
};
const plan = (input) => planOffline({ shape: bundledShape(input.desired), ...input }).plan;
const classes = (input) => Object.fromEntries(plan(input).fields.map((field) => [field.path, field.class]));
const firstQuestion = (input) => planObject({ shape: bundledShape(input.desired), ...input }).next().value.verb;

test("Helm's record is asked for only where it could change the plan", () => {
  const live = (...managedFields) => settings({ a: "1", b: "2" }, { annotations: RELEASE, managedFields });
  const installed = live(owning("helm", "a"), owning("tuner", "b"));
  const restored = live(owning("velero-server", "a", "b"));
  const [same, changed] = [settings({ a: "1" }), settings({ a: "2" })];

  expect(firstQuestion({ desired: same, observed: installed })).toBeUndefined();
  expect(firstQuestion({ desired: settings(restored.data), observed: restored })).toBeUndefined();
  expect(firstQuestion({ desired: changed, observed: installed, previous: same })).toBe("patch");
  expect(firstQuestion({ desired: changed, observed: installed })).toBe("recall");
  expect(firstQuestion({ desired: same, observed: restored })).toBe("recall");
  expect(classes({ desired: same, observed: restored, recorded: settings(restored.data) })["data.b"]).toBe("removed");
});

test("a last-applied annotation that was copied from another object proves nothing", () => {
  const live = (name) => {
    const annotations = {
      "kubectl.kubernetes.io/last-applied-configuration": JSON.stringify(settings({ b: "2" }, { name })),
    };
    return settings({ b: "2" }, { annotations, managedFields: [owning("copier", "b")] });
  };
  expect(plan({ desired: settings({}), observed: live("a") }).verdict).toBe("update");
  expect(plan({ desired: settings({}), observed: live("owner") }).verdict).toBe("in-sync");
});

test("a mark goes before the tables", () => {
  const observed = settings({ a: "1", b: "2" }, { managedFields: [owning("script", "a"), owning("node-fetch", "b")] });
  const sides = { desired: settings({}), observed };
  expect(classes(sides)).toEqual({ "data.a": "foreign", "data.b": "drifted" });
  const writers = { people: ["script"], expected: ["node-fetch"] };
  expect(classes({ ...sides, writers })).toEqual({ "data.a": "drifted", "data.b": "foreign" });
});

test("with drift detection disabled, a deleted object comes back only with a new manifest", () => {
  const version = (a) => settings({ a }, { labels: { "helm.toolkit.fluxcd.io/driftDetection": "disabled" } });
  expect(plan({ desired: version("1"), previous: version("1"), observed: null }).verdict).toBe("skipped");
  expect(plan({ desired: version("2"), previous: version("1"), observed: null }).verdict).toBe("create");
});

test("a partial manifest leaves alone the privilege of the controller that made the object", () => {
  const annotations = { "argocd.argoproj.io/sync-options": "ServerSideApply=true" };
  const desired = { apiVersion: "v1", kind: "Pod", metadata: { name: "a", annotations } };
  const managedFields = [
    { manager: "platform", operation: "Update", fieldsV1: { "f:spec": { "f:hostNetwork": {}, "f:hostname": {} } } },
    { manager: "script", operation: "Update", fieldsV1: { "f:spec": { "f:hostPID": {} } } },
  ];
  const spec = { hostNetwork: true, hostname: "a", hostPID: true };
  const observed = { ...desired, metadata: { ...desired.metadata, managedFields }, spec };
  expect(classes({ desired, observed })).toMatchObject({ "spec.hostNetwork": "foreign", "spec.hostPID": "drifted" });
});

const pod = (spec) => ({ template: { spec: { containers: [], ...spec } } });
const image = (reference, pullPolicy) => pod({ volumes: [{ name: "a", image: { reference, pullPolicy } }] });
const rolling = (rollingUpdate) => ({ updateStrategy: { type: "RollingUpdate", rollingUpdate } });

test.each([
  ["apps/v1 StatefulSet", {}, rolling({ partition: 0 }), "in-sync"],
  ["apps/v1 StatefulSet", {}, rolling({ partition: 0, maxUnavailable: 1 }), "in-sync"],
  ["apps/v1 StatefulSet", rolling({ partition: 2 }), rolling({ partition: 2, maxUnavailable: 1 }), "in-sync"],
  ["apps/v1 StatefulSet", {}, rolling({ partition: 0, maxUnavailable: 2 }), "update"],
  ["apps/v1 Deployment", image("a:1"), image("a:1", "IfNotPresent"), "in-sync"],
  ["apps/v1 Deployment", image("a"), image("a", "Always"), "in-sync"],
])("a default that only some servers give: %s %j against %j is %s", (type, stated, spec, verdict) => {
  const [apiVersion, kind] = type.split(" ");
  const desired = { apiVersion, kind, metadata: { name: "a" }, spec: stated };
  expect(plan({ desired, observed: { ...desired, spec }, removeUnowned: true }).verdict).toBe(verdict);
});

test.each([
  ["storage", "CSIDriver", "preventPodSchedulingIfMissing", false],
  ["admissionregistration", "MutatingAdmissionPolicy", "failurePolicy", "Fail"],
])("on a server that has it, %s %s defaults %s", (group, kind, field, value) => {
  const name = `io.k8s.api.${group}.v1.${kind}`;
  const served = [{ group: `${group}.k8s.io`, version: "v1", kind }];
  const schemas = {
    [name]: { properties: { spec: { $ref: `${name}Spec` } }, "x-kubernetes-group-version-kind": served },
    [`${name}Spec`]: { properties: { [field]: { type: typeof value } } },
  };
  const desired = { apiVersion: `${group}.k8s.io/v1`, kind, metadata: { name: "a" }, spec: {} };
  const shape = shapeOfKind({ components: { schemas } }, desired);
  const observed = { ...desired, spec: { [field]: value } };
  expect(classes({ desired, observed, shape })).toEqual({ [`spec.${field}`]: "defaulted" });
});

test.each([
  ["90m", "1h30m0s", true],
  ["1.5s", "1500ms", true],
  ["0", "0s", true],
  ["1d", "24h0m0s", true],
  ["1m", "1ms", false],
  ["-1s", "1s", false],
  ["60", "60s", false],
  ["1h later", "1h", false],
  ["-", "+", false],
])("the durations %s and %s are the same: %s", (a, b, same) => {
  expect(sameDuration(a, b)).toBe(same);
});

test("a sync that a person asks of Argo CD is no drift of the Application", () => {
  const desired = { apiVersion: "argoproj.io/v1alpha1", kind: "Application", metadata: { name: "a" } };
  const fieldsV1 = { "f:operation": { ".": {}, "f:sync": { ".": {}, "f:revision": {} } } };
  const metadata = { name: "a", managedFields: [{ manager: "argocd-server", operation: "Update", fieldsV1 }] };
  const observed = { ...desired, metadata, operation: { sync: { revision: "main" } } };
  expect(classes({ desired, observed })).toEqual({ operation: "foreign" });
});

/** The verdict once `manager` has written `written` over the manifest, whose top-level fields it then owns. */
function verdictAfter(manager, type, stated, written, { hasPrevious = true, annotations } = {}) {
  const [apiVersion, kind] = type.split(" ");
  const desired = { apiVersion, kind, metadata: { name: "a" }, ...stated };
  const fieldsOf = (value) =>
    Array.isArray(value) || typeof value !== "object"
      ? {}
      : Object.fromEntries(Object.entries(value).map(([key, child]) => [`f:${key}`, fieldsOf(child)]));
  const managedFields = [{ manager, operation: "Update", fieldsV1: fieldsOf(written) }];
  const observed = { ...desired, ...written, metadata: { name: "a", annotations, ...written.metadata, managedFields } };
  return plan({ desired, observed, previous: hasPrevious ? desired : null }).verdict;
}

test("Flux respells its own kinds, also where Helm installed them or no previous manifest is known", () => {
  const respelt = ["example.com/v1 HelmRelease", { spec: { interval: "5m" } }, { spec: { interval: "5m0s" } }];
  expect(verdictAfter("helm-controller", ...respelt, { annotations: RELEASE })).toBe("in-sync");
  expect(verdictAfter("helm-controller", ...respelt, { hasPrevious: false })).toBe("in-sync");
  expect(verdictAfter("helm", ...respelt, { hasPrevious: false })).toBe("update");
});

const spec = (content) => ({ spec: content });
const app = (more) => spec({ containers: [{ name: "a", image: "a", ...more }] });
const onHost = (more) => spec({ ...app(more).spec, volumes: [{ name: "root", hostPath: { path: "/" } }] });
const annotated = (key, value) => ({ metadata: { annotations: { [key]: value } } });
const CUSTOM = "example.com/v1 Thing";

test.each([
  ["tuner", "v1 ConfigMap", { data: { a: "1000" } }, { data: { a: "1k" } }, "update"],
  ["tuner", CUSTOM, spec({ tag: "1" }), spec({ tag: "1.0" }), "update"],
  ["tuner", CUSTOM, spec({ cpu: "1.0" }), spec({ cpu: "1" }), "in-sync"],
  ["router", CUSTOM, spec({ host: null }), spec({ host: "a" }), "in-sync"],
  ["kubectl-edit", CUSTOM, spec({ host: null }), spec({ host: "a" }), "update"],
  ["trigger", CUSTOM, app({ image: " " }), app(), "in-sync"],
  ["kubectl-argo-rollouts", "argoproj.io/v1alpha1 Rollout", spec({}), spec({ restartAt: "now" }), "in-sync"],
  ["kubectl-argo-rollouts", "argoproj.io/v1alpha1 Rollout", spec({}), spec({ paused: true }), "update"],
  ["kubectl-annotate", CUSTOM, {}, annotated("strimzi.io/manual-rolling-update", "true"), "in-sync"],
  ["script", "cilium.io/v2 CiliumNetworkPolicy", spec({ egress: [{}] }), spec({ egress: [{}, { a: 1 }] }), "update"],
  ["script", CUSTOM, onHost(), onHost({ volumeMounts: [{ name: "root", mountPath: "/host" }] }), "update"],
  ["script", CUSTOM, onHost(), onHost({ volumeMounts: [{ name: "cache", mountPath: "/cache" }] }), "in-sync"],
  ["script", CUSTOM, app(), app({ securityContext: { seLinuxOptions: { type: "spc_t" } } }), "update"],
  ["script", "v1 Pod", {}, annotated("container.apparmor.security.beta.kubernetes.io/a", "unconfined"), "update"],
])("after %s turns the %s %j into %j, it is %s", (manager, type, stated, written, verdict) => {
  expect(verdictAfter(manager, type, stated, written)).toBe(verdict);
});
