import { readFile } from "node:fs/promises";
import { join } from "node:path";
import type { KubeObject } from "../manifest/identity";
import { entriesAt, objectOf, type JsonObject } from "../manifest/json";
import { printJson } from "../manifest/json-text";
import { parseManifests } from "../manifest/parse";
import { packRelease, recordedManifest } from "../sources/helm-record-form";
import type { Kubectl } from "./programs";

const RELEASE = { name: "payments", namespace: "payments" };
/** It has no template actions, so it renders as itself, and the demo needs no `helm`. */
const TEMPLATE = "templates/api.yaml";

/**
 * Gives the cluster what no source knows of, for discovery to find: a Helm release and a `kubectl apply`, each with a
 * hand edit. It may be cut off and run again.
 */
export async function installDeployed(examples: string, kubectl: Kubectl): Promise<void> {
  await Promise.all([installRelease(examples, kubectl), installByApply(examples, kubectl)]);
}

export function namespaceNamed(name: string): string {
  return `${printJson({ apiVersion: "v1", kind: "Namespace", metadata: { name } })}\n`;
}

async function installByApply(examples: string, kubectl: Kubectl): Promise<void> {
  const manifests = await readFile(join(examples, "kubectl-apply", "search.yaml"), "utf8");
  await kubectl(["apply", "--filename=-"], `---\n${namespaceNamed("search")}---\n${manifests}`);
  await kubectl(["patch", "service", "search", "--namespace=search", '--patch={"spec":{"type":"NodePort"}}']);
}

/** Writes what `helm install --create-namespace` of Helm 4 would. */
async function installRelease(examples: string, kubectl: Kubectl): Promise<void> {
  const template = await readFile(join(examples, "helm-release", TEMPLATE), "utf8");
  const objects = parseManifests(template, TEMPLATE).map(({ object }) => object);
  const written = [...objects.map(markedByHelm), await recordOf(template, objects)];
  await kubectl(
    ["apply", "--server-side", "--force-conflicts", "--field-manager=helm", "--filename=-"],
    [namespaceNamed(RELEASE.namespace), ...written.map((object) => printJson(object))].join("\n"),
  );
  const image = "api=registry.example/payments:3.2.1-hotfix";
  await kubectl(["set", "image", "deployment/payments-api", image, `--namespace=${RELEASE.namespace}`]);
}

function markedByHelm(object: KubeObject): JsonObject {
  const adding = (key: string, marks: Record<string, string>): JsonObject =>
    objectOf([...entriesAt(object.metadata, key), ...Object.entries(marks)]);
  const labels = adding("labels", { "app.kubernetes.io/managed-by": "Helm" });
  const annotations = adding("annotations", {
    "meta.helm.sh/release-name": RELEASE.name,
    "meta.helm.sh/release-namespace": RELEASE.namespace,
  });
  return { ...object, metadata: { ...object.metadata, labels, annotations } };
}

async function recordOf(template: string, objects: KubeObject[]): Promise<JsonObject> {
  const { name, namespace } = RELEASE;
  const now = new Date().toISOString();
  const chart = {
    metadata: { apiVersion: "v2", name, version: "3.2.0", appVersion: "3.2.0" },
    templates: [{ name: TEMPLATE, data: Buffer.from(template).toString("base64") }],
    values: {},
  };
  const templated = objects.map((object) => ({ object, file: TEMPLATE }));
  const release = {
    ...{ name, namespace, version: 1, chart, apply_method: "ssa" },
    info: { first_deployed: now, last_deployed: now, description: "Install complete", status: "deployed" },
    manifest: recordedManifest(templated, [], { folder: ".", chart }),
  };
  return {
    apiVersion: "v1",
    kind: "Secret",
    type: "helm.sh/release.v1",
    metadata: {
      name: `sh.helm.release.v1.${name}.v1`,
      namespace,
      labels: { name, owner: "helm", status: "deployed", version: "1" },
    },
    data: { release: await packRelease("Secret", release) },
  };
}
