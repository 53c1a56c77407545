import { expect } from "playwright/test";

/** Has admission refuse real writes to one ConfigMap, but not dry runs, until the returned function is called. */
export async function freezeWrites(admin, configMap) {
  const { namespace, name } = configMap.metadata;
  const common = { apiVersion: "admissionregistration.k8s.io/v1", metadata: { name: namespace } };
  const resourceRules = [{ apiGroups: [""], apiVersions: ["v1"], resources: ["configmaps"], operations: ["UPDATE"] }];
  const expression = `request.dryRun || request.namespace != "${namespace}" || request.name != "${name}"`;
  const spec = { matchConstraints: { resourceRules }, validations: [{ expression, message: "Changes are frozen" }] };
  await admin.create({ ...common, kind: "ValidatingAdmissionPolicy", spec });
  const binding = await admin.create({
    ...common,
    kind: "ValidatingAdmissionPolicyBinding",
    spec: { policyName: namespace, validationActions: ["Deny"] },
  });
  const isFrozen = () =>
    admin.patch(configMap, "merge", {}).then(
      () => false,
      () => true,
    );
  await expect.poll(isFrozen).toBe(true);
  return async () => {
    await admin.delete(binding);
    await expect.poll(isFrozen).toBe(false);
  };
}
