/* eslint-disable @typescript-eslint/no-unsafe-class-instance-assignment -- client-node's models are written as literals. */
import type { V1Deployment } from "@kubernetes/client-node";

export const NAMESPACE = "caches";

const NOTE =
  "An operator keeps this, and a gate holds its writes until you approve them. The one on driftgate/plan asks only for a real change. Its naive twin is on the Fights page.";

/** What both example operators keep in the cluster. It leaves a dozen fields to the API server's defaults. */
export function cacheDeployment(name: string, version: string): V1Deployment {
  const labels = { "app.kubernetes.io/name": name };
  const container = {
    name: "cache",
    image: `registry.example/cache:${version}`,
    ports: [{ containerPort: 6379 }],
    resources: { requests: { cpu: "0.5" } },
  };
  return {
    apiVersion: "apps/v1",
    kind: "Deployment",
    metadata: { name, namespace: NAMESPACE, labels, annotations: { "driftgate.io/note": NOTE } },
    spec: { selector: { matchLabels: labels }, template: { metadata: { labels }, spec: { containers: [container] } } },
  };
}
