import { dump } from "js-yaml";

export const NAMESPACES = Array.from({ length: 20 }, (_, n) => `zone-${n}`);

export const QUEUE_CRD = {
  apiVersion: "apiextensions.k8s.io/v1",
  kind: "CustomResourceDefinition",
  metadata: { name: "queues.bench.example.com" },
  spec: {
    group: "bench.example.com",
    scope: "Namespaced",
    names: { kind: "Queue", plural: "queues" },
    versions: [
      {
        name: "v1",
        served: true,
        storage: true,
        subresources: { status: {} },
        schema: { openAPIV3Schema: { type: "object", "x-kubernetes-preserve-unknown-fields": true } },
      },
    ],
  },
};

const numbered = (count: number, entry: (n: number) => [string, unknown]) =>
  Object.fromEntries(Array.from({ length: count }, (_, n) => entry(n)));

/** The parts of one application. Each has one field that follows `version`, and leaves defaults to the server. */
const PARTS = [
  (name, version) => ({
    apiVersion: "apps/v1",
    kind: "Deployment",
    spec: {
      replicas: 3,
      selector: { matchLabels: { app: name } },
      template: {
        metadata: { labels: { app: name, tier: "backend" } },
        spec: {
          containers: [
            {
              name: "server",
              image: `images.example.com/server:1.${version}`,
              command: ["server", "--listen", ":9000"],
              envFrom: [{ secretRef: { name } }],
              env: Array.from({ length: 10 }, (_, n) => ({ name: `FEATURE_${n}`, value: n % 2 ? "on" : "off" })),
              ports: [{ name: "api", containerPort: 9000 }],
              resources: { requests: { cpu: "0.25", memory: "0.5Gi" }, limits: { memory: "2048Mi" } },
              livenessProbe: { httpGet: { path: "/health", port: "api" } },
              volumeMounts: [{ name: "settings", mountPath: "/settings", readOnly: true }],
            },
          ],
          volumes: [{ name: "settings", configMap: { name } }],
        },
      },
    },
  }),
  (name, version) => ({
    apiVersion: "v1",
    kind: "Service",
    spec: { selector: { app: name }, ports: [{ name: "api", port: 443, targetPort: 9000 + version }] },
  }),
  (name, version) => ({
    apiVersion: "v1",
    kind: "ConfigMap",
    data: { version: `v${version}`, ...numbered(16, (n) => [`part-${n}.conf`, `${name} = enabled; `.repeat(4)]) },
  }),
  (name, version) => ({ apiVersion: "v1", kind: "Secret", stringData: { password: `${name}-password-${version}` } }),
  (_, version) => ({
    apiVersion: "bench.example.com/v1",
    kind: "Queue",
    spec: { partitions: version, topics: numbered(15, (n) => [`topic.${n}`, n * 60]) },
  }),
];

/** `count` objects, five to an application. A larger fleet of the same name begins with the smaller one. */
export function fleetOf(fleet: string, count: number, versionOf: (n: number) => number = () => 1) {
  return Array.from({ length: count }, (_, n) => {
    const application = Math.floor(n / PARTS.length);
    const name = `${fleet}-${application}`;
    const metadata = { name, namespace: NAMESPACES[application % NAMESPACES.length], labels: { app: name, fleet } };
    return { metadata, ...PARTS[n % PARTS.length](name, versionOf(n)) };
  });
}

/** True for 2% of a fleet, and for each kind alike. */
export const differs = (n: number) => (n % 250) % 51 === 0;

/** A fleet's manifests, of which 2% differ from what `install` put in the cluster. */
export function releaseOf(fleet: string, count: number) {
  const objects = fleetOf(fleet, count, (n) => (differs(n) ? 2 : 1));
  return { text: yamlOf(objects), changed: objects.filter((_, n) => differs(n)).map(labelOf) };
}

export const labelOf = ({ kind, metadata }) => `${kind}/${metadata.name}`;

export const yamlOf = (objects: object[]) => objects.map((object) => dump(object, { noRefs: true })).join("---\n");
