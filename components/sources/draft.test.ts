import { expect, test } from "vitest";
import { sourceSettingsSchema } from "@/lib/model/records";
import { draftOf, settingsOf, whyNotSave } from "./draft";

const common = {
  ...{ cluster: "prod", namespace: "shop", adopt: ["argocd"], prune: true, mode: "observe", stepTimeoutSeconds: 90 },
  rules: [{ paths: ["spec.replicas"], compare: "ignore" }],
  confine: { namespaces: ["shop", "cart"], kinds: ["Deployment.apps"] },
  serviceAccount: { namespace: "shop", name: "deployer" },
};
const fetched = { ...common, path: "app", renderer: undefined, intervalSeconds: 300, exclude: ["a, b.json", "tests"] };
const helm = { releaseName: "web", valuesFiles: ["eu,us.yaml", "b.yaml"], values: { db: { password: "<masked>" } } };
const FULL = {
  push: { type: "push", ...common },
  directory: { type: "directory", ...fetched, helm },
  git: {
    type: "git",
    ...fetched,
    helm,
    url: "git@example.com:a",
    ref: "v1",
    credential: "c",
    pullRequests: { forge: "gitea", credential: "bot", apiUrl: "https://git.example.com/api/v1" },
    webhook: "w",
  },
  chart: {
    ...{ type: "chart", ...common, helm, intervalSeconds: 300 },
    ...{ url: "oci://example.com/a", chart: "shop", version: "1.x", credential: "c" },
  },
  gate: {
    ...{ type: "gate", cluster: "prod", mode: "hold", failurePolicy: "Fail", rules: common.rules },
    ...{ ...common.confine, requesters: ["CN=a, O=b", "system:*"] },
  },
};
const STATE = { name: "shop", keptRules: [], declaredIn: null, revisionId: "1", checkedAt: null, lastError: null };
const stored = (settings) => ({ ...settings, ...STATE, counts: {} });
const edited = (settings, change) => settingsOf({ ...draftOf(stored(settings)), ...change }, stored(settings));

const keysOf = (shape) => Object.keys(shape).filter((key) => shape[key].def.innerType?.type !== "never");

const editable = sourceSettingsSchema.options.filter(({ shape }) => shape.type.value !== "discovered");

test.each(editable.map(({ shape }) => [shape.type.value, keysOf(shape)]))(
  "an edit of a %s source keeps every other setting",
  (type, keys) => {
    expect(Object.keys(FULL[type]).sort()).toEqual(keys.sort());
    const change = type === "gate" ? { mode: "observe" } : { namespace: "cart" };
    expect(edited(FULL[type], change)).toEqual({ ...FULL[type], ...change });
  },
);

test("limits are set and lifted, and half of a service account is not taken for none", () => {
  expect(edited(FULL.push, { namespaces: "a, b,", kinds: "" }).confine).toEqual({ namespaces: ["a", "b"] });
  const lifted = edited(FULL.push, { namespaces: "", kinds: "", accountNamespace: "", accountName: "" });
  expect([lifted.confine, lifted.serviceAccount]).toEqual([undefined, undefined]);
  expect(sourceSettingsSchema.safeParse(edited(FULL.push, { accountName: "" })).success).toBe(false);
});

test("a change of type or renderer drops only what no longer applies", () => {
  expect(edited(FULL.git, { type: "push" })).toEqual(FULL.push);
  expect(edited({ ...FULL.git, renderer: "plain" }, { renderer: "kustomize" })).toEqual({
    ...{ ...FULL.git, renderer: "kustomize" },
    ...{ helm: undefined, exclude: undefined },
  });
});

test("a limited admin is told which changes are not theirs to make", () => {
  const source = stored(FULL.git);
  const why = (limit, change) =>
    whyNotSave({ grants: [{ role: "admin", ...limit }] }, { ...draftOf(source), ...change }, source);
  expect(why({ sources: ["shop"] }, { mode: "apply" })).toBeNull();
  expect(why({ sources: ["shop"] }, { namespaces: "" })).toContain("whole cluster");
  expect(why({ clusters: ["prod"] }, { namespaces: "" })).toBeNull();
  expect(why({ clusters: ["prod"] }, { ref: "v2" })).toContain("no limit");
  expect(why({ clusters: ["prod"] }, { values: "a: [" })).toContain("no limit");
  expect(why({}, { ref: "v2" })).toBeNull();

  const adding = (type) =>
    whyNotSave({ grants: [{ role: "admin", clusters: ["prod"] }] }, { ...draftOf(), type, cluster: "prod" });
  expect([adding("push"), adding("git")]).toEqual([null, expect.stringContaining("no limit")]);
});
