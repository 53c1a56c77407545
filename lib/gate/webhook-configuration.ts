import type { GateSettings } from "../api/contract";
import { ApiError } from "../api/error";
import type { Resource } from "../cluster/resource";
import { groupKindOf, groupOf } from "../manifest/identity";
import type { JsonObject } from "../manifest/json";
import { matchConditions } from "./match-conditions";

/** On every gate's configuration, so that one command removes them all. */
export const GATE_LABEL = "driftgate.io/gate";
const TIMEOUT_SECONDS = 5;

/** How the API server reaches the listener, and how it knows that it has. */
export interface Endpoint {
  at: { url: string } | { service: { namespace: string; name: string; port: number } };
  path: string;
  /** PEM, or the `NAMESPACE/NAME` of a cert-manager Certificate. Null trusts the roots of the API server's machine. */
  trust: { authority: string } | { injectFrom: string } | null;
}

/** `served` is what the gate's cluster serves. Throws for a kind that the configuration would silently not cover. */
export function webhookConfiguration(
  gate: GateSettings & { name: string },
  served: Resource[],
  { at, path, trust }: Endpoint,
): JsonObject {
  const injection = trust && "injectFrom" in trust && { "cert-manager.io/inject-ca-from": trust.injectFrom };
  return {
    apiVersion: "admissionregistration.k8s.io/v1",
    kind: "ValidatingWebhookConfiguration",
    metadata: {
      name: `driftgate-${gate.name}`,
      labels: { [GATE_LABEL]: gate.name },
      ...(injection && { annotations: injection }),
    },
    webhooks: [
      {
        name: `${gate.name}.gate.driftgate.io`,
        admissionReviewVersions: ["v1"],
        sideEffects: "NoneOnDryRun",
        failurePolicy: gate.failurePolicy,
        timeoutSeconds: TIMEOUT_SECONDS,
        clientConfig: {
          ...("url" in at ? { url: at.url + path } : { service: { ...at.service, path } }),
          ...(trust && "authority" in trust && { caBundle: Buffer.from(trust.authority).toString("base64") }),
        },
        namespaceSelector: {
          matchExpressions: [{ key: "kubernetes.io/metadata.name", operator: "In", values: gate.namespaces }],
        },
        rules: gate.kinds.map((kind) => ruleFor(kind, served)),
        matchConditions: matchConditions(gate.requesters).map((condition) => ({ ...condition })),
      },
    ],
  };
}

function ruleFor(kind: string, served: Resource[]): JsonObject {
  const resource = served.find((each) => groupKindOf(each) === kind);
  if (!resource) {
    const similar = served.find((each) => each.kind === kind.split(".")[0]);
    const advice = similar ? `Did you mean ${groupKindOf(similar)}?` : "Install its CRD first.";
    throw new ApiError("invalid-request", `The cluster does not serve ${kind}. ${advice}`);
  }
  if (!resource.namespaced)
    throw new ApiError("invalid-request", `${kind} is cluster-scoped, and a gate covers only its namespaces.`);
  return {
    apiGroups: [groupOf(resource.apiVersion)],
    apiVersions: ["*"],
    resources: [resource.plural, `${resource.plural}/scale`],
    operations: ["CREATE", "UPDATE", "DELETE"],
    scope: "Namespaced",
  };
}
