import { expect, test } from "vitest";
import { inTiers } from "./order";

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

  expect(inTiers(expected.toReversed().flat())).toEqual(expected);
});
