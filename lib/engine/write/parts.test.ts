import { expect, test } from "vitest";
import { partsOf } from "./parts";

const write = (writes) => ({ kind: "write", writes });

test("writes what others depend on first, and what could stand in their way last", () => {
  const tiers = [
    ["v1 Namespace"],
    ["apiextensions.k8s.io/v1 CustomResourceDefinition"],
    ["v1 ServiceAccount", "rbac.authorization.k8s.io/v1 Role"],
    ["rbac.authorization.k8s.io/v1 RoleBinding"],
    ["v1 Secret"],
    ["apps/v1 Deployment", "example.com/v1 Namespace"],
    ["apiregistration.k8s.io/v1 APIService", "admissionregistration.k8s.io/v1 ValidatingWebhookConfiguration"],
  ].map((tier) =>
    tier.map((text) => text.split(" ")).map(([apiVersion, kind]) => ({ ref: { apiVersion, kind }, manifest: null })),
  );
  const [namespaces, definitions, ...rest] = tiers;

  expect(partsOf(tiers.toReversed().flat())).toEqual([
    write(namespaces),
    write(definitions),
    { kind: "wait-for-kinds", definitions },
    ...rest.map(write),
  ]);
});

test("waits for no kind after deleting a CRD", () => {
  const ref = { apiVersion: "apiextensions.k8s.io/v1", kind: "CustomResourceDefinition" };
  const batch = [{ ref, deletes: true, manifest: null }];
  expect(partsOf(batch)).toEqual([write(batch)]);
});

test("goes by sync wave before kind, and deletes afterwards in reverse", () => {
  const item = (kind, wave, deletes = false, options = "") => ({
    ref: { apiVersion: "v1", kind },
    deletes,
    manifest: {
      metadata: { annotations: { "argocd.argoproj.io/sync-wave": wave, "argocd.argoproj.io/sync-options": options } },
    },
  });
  const expected = [
    item("Pod", "-1"),
    item("Namespace", "soon"),
    item("Secret", "2"),
    item("Namespace", "10"),
    item("Secret", "1", true),
    item("Pod", "0", true),
    item("Namespace", "0", true),
    item("Pod", "5", true, "PruneLast=true"),
  ];
  expect(partsOf(expected.toReversed())).toEqual(expected.map((one) => write([one])));
});
