import { expect, test } from "vitest";
import { inTiers } from "./steps";

test("writes what others depend on first, and what could stand in their way last", () => {
  const expected = [
    ["v1 Namespace"],
    ["apiextensions.k8s.io/v1 CustomResourceDefinition"],
    ["v1 ServiceAccount", "rbac.authorization.k8s.io/v1 Role"],
    ["rbac.authorization.k8s.io/v1 RoleBinding"],
    ["v1 Secret"],
    ["apps/v1 Deployment", "example.com/v1 Namespace"],
    ["apiregistration.k8s.io/v1 APIService", "admissionregistration.k8s.io/v1 ValidatingWebhookConfiguration"],
  ].map((tier) => tier.map((text) => text.split(" ")).map(([apiVersion, kind]) => ({ ref: { apiVersion, kind } })));

  expect(inTiers(expected.toReversed().flat(), () => null)).toEqual(expected);
});

test("goes by sync wave before kind, and deletes afterwards in reverse", () => {
  const item = (kind, wave, deletes = false, options = "") => ({
    ref: { apiVersion: "v1", kind },
    deletes,
    metadata: { annotations: { "argocd.argoproj.io/sync-wave": wave, "argocd.argoproj.io/sync-options": options } },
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
  expect(inTiers(expected.toReversed(), (one) => one)).toEqual(expected.map((one) => [one]));
});
