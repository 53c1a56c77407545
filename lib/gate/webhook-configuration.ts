import { hash, randomBytes } from "node:crypto";
import type { Resource } from "../cluster/resource";
import { groupKindOf, groupOf } from "../manifest/identity";
import type { JsonObject } from "../manifest/json";
import { ApiError } from "../model/error";
import type { GateSettings } from "../model/records";
import { sharedSecret } from "../store/declarations";
import type { Store } from "../store/store";
import { isSameSecret } from "../store/vault";
import { CLEANERS } from "./exemptions";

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

interface MatchCondition {
  name: string;
  /** In CEL. The webhook is called only if every one is true. */
  expression: string;
}

const sizeOf = (object: string, list: string): string =>
  `(has(${object}.metadata.${list}) ? size(${object}.metadata.${list}) : 0)`;
const loses = (list: string): string =>
  `request.operation == 'UPDATE' && ${sizeOf("object", list)} < ${sizeOf("oldObject", list)}`;

/**
 * The API server judges these itself, so deletions finish even while Driftgate is down and the failure policy is
 * `Fail`. The chart holds the same list, and a test compares the two.
 */
const NEVER_WEDGED: MatchCondition[] = [
  { name: "not-cleanup", expression: `!(request.userInfo.username in ${JSON.stringify(CLEANERS)})` },
  {
    // Without --use-service-account-credentials all controllers are one user, and only what they ask tells them apart:
    // emptying a collection, deleting a dependent by its uid, and orphaning one.
    name: "not-cleanup-by-shared-user",
    expression:
      "!(request.userInfo.username == 'system:kube-controller-manager' && (" +
      "request.operation == 'DELETE' && (!has(request.name) || " +
      `has(request.options.preconditions) && ${sizeOf("oldObject", "ownerReferences")} > 0) || ` +
      `${loses("ownerReferences")}))`,
  },
  {
    name: "not-finishing-a-deletion",
    expression:
      "!(request.operation != 'CREATE' && has(oldObject.metadata.deletionTimestamp) && " +
      `(request.operation == 'DELETE' || ${loses("finalizers")}))`,
  },
];

const SHORTEST_SECRET = 32;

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

/** What the API server settles without calling the gate. `requesters` are globs of user or group names. */
function matchConditions(requesters: string[] | undefined): MatchCondition[] {
  if (!requesters) return NEVER_WEDGED;
  const pattern = JSON.stringify(`(?s)^(${requesters.map(patternOf).join("|")})$`);
  const names = "[request.userInfo.username] + (has(request.userInfo.groups) ? request.userInfo.groups : [])";
  return [...NEVER_WEDGED, { name: "chosen-requester", expression: `(${names}).exists(n, n.matches(${pattern}))` }];
}

/** The RE2 pattern that fits what `fitsGlob` does. */
function patternOf(glob: string): string {
  return glob.replace(/\\?./gs, (token) => {
    if (token === "*") return ".*";
    return token === "?" ? "." : token.slice(-1).replace(/[\\.+*?()|[\]{}^$]/, "\\$&");
  });
}

/** The secret from which every gate's path comes: the one given, or else one that all replicas share. */
export async function gateSecret(store: Store, given: string | undefined): Promise<string> {
  if (given === undefined) return sharedSecret(store, "gate secret", () => randomBytes(32).toString("base64url"));
  if (given.length >= SHORTEST_SECRET) return given;
  throw new Error(`DRIFTGATE_GATE_SECRET must hold at least ${SHORTEST_SECRET} characters.`);
}

/** Each gate has its own, so that one cluster cannot speak for another. The chart works out the same, and has no HMAC. */
export function pathOf(source: string, secret: string): string {
  return `/admit/${source}/${hash("sha256", `${source}:${secret}`, "hex")}`;
}

/** The source whose path this is, or null. The time taken says nothing of the right path. */
export function sourceAt(path: string, secret: string): string | null {
  const source = path.split("/")[2] ?? "";
  return isSameSecret(path, pathOf(source, secret)) ? source : null;
}
