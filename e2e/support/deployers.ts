import { execFile } from "node:child_process";
import { join } from "node:path";
import { promisify } from "node:util";
import { helm3Folder, renderersFolder } from "./programs";
import { writeFiles } from "./repository";
import type { TestCluster } from "./test-cluster";
import { folderForTest } from "./test-folder";

export function web(image = "web:1", name = "web") {
  const template = { metadata: { labels: { app: name } }, spec: { containers: [{ name: "app", image }] } };
  const spec = { replicas: 0, selector: { matchLabels: { app: name } }, template };
  return { apiVersion: "apps/v1", kind: "Deployment", metadata: { name }, spec };
}

export const IMAGE = "spec.template.spec.containers[name=app].image";

export const withMetadata = (object, metadata) => ({ ...object, metadata: { ...object.metadata, ...metadata } });

/** A new namespace, and a user's own tools for it. They act as the admin, so the audit log tells them from Driftgate. */
export async function deployersIn(cluster: TestCluster, prefix: string, helmVersion = 4) {
  const [namespace, chart] = [await cluster.namespace(prefix), folderForTest()];
  const program = join(await (helmVersion === 3 ? helm3Folder() : renderersFolder()), "helm");
  const env = { HOME: chart, KUBECONFIG: cluster.kubeconfig.replace(/driftgate(?=[^/]*$)/, "admin") };
  const helm = (...args) => promisify(execFile)(program, [...args, "-n", namespace], { env });
  const kubectl = (...args) => cluster.kubectl([...args, "-n", namespace]);
  return {
    namespace,
    helm,
    kubectl,
    at: (object) => withMetadata(object, { namespace }),
    /** Installs or upgrades a release that has these objects. */
    release(objects, name = "shop", ...flags) {
      writeFiles(join(chart, name), {
        "Chart.yaml": { apiVersion: "v2", name: "shop", version: "1.0.0" },
        "templates/all.yaml": objects.map((object) => JSON.stringify(object)).join("\n---\n"),
      });
      return helm("upgrade", "--install", name, join(chart, name), ...flags);
    },
    apply: (items, ...flags) =>
      cluster.kubectl(
        ["apply", ...flags, "-n", namespace, "-f", "-"],
        JSON.stringify({ apiVersion: "v1", kind: "List", items }),
      ),
    hotfix: (name = "web") => kubectl("set", "image", `deployment/${name}`, "app=web:hotfix"),
    image: async () => kubectl("get", "deployment/web", "-o", "jsonpath={.spec.template.spec.containers[0].image}"),
  };
}

/** As much of a deployer's CRD as discovery needs. */
export function openCrd(kind: string, group: string) {
  const plural = `${kind.toLowerCase()}s`;
  const schema = { openAPIV3Schema: { type: "object", "x-kubernetes-preserve-unknown-fields": true } };
  return {
    ...{
      apiVersion: "apiextensions.k8s.io/v1",
      kind: "CustomResourceDefinition",
      metadata: { name: `${plural}.${group}` },
    },
    spec: {
      group,
      scope: "Namespaced",
      names: { kind, plural },
      versions: [{ name: "v1", served: true, storage: true, schema }],
    },
  };
}
