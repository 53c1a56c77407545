import type { Page } from "playwright/test";

export const VERSION = "app.kubernetes.io/version";

export const groups = (page: Page) => page.getByRole("region", { name: "Changes" }).getByRole("article");
export const group = (page: Page, name: string | RegExp) => page.getByRole("article", { name });
export const times = (count: number, make) => Array.from({ length: count }, (_, index) => make(index));

export function labelled(object, version: string) {
  return { ...object, metadata: { ...object.metadata, labels: { [VERSION]: version } } };
}

export function deployment(namespace: string, name: string, image: string, app = name) {
  const template = { metadata: { labels: { app } }, spec: { containers: [{ name, image }] } };
  const spec = { selector: { matchLabels: { app } }, template };
  return { apiVersion: "apps/v1", kind: "Deployment", metadata: { name, namespace }, spec };
}

export function role(namespace: string, name: string, resources: string[]) {
  const rules = [{ apiGroups: [""], resources, verbs: ["get"] }];
  return { apiVersion: "rbac.authorization.k8s.io/v1", kind: "Role", metadata: { name, namespace }, rules };
}

/** Installs `release(false)` as kubectl would, pushes `release(true)`, and gives the revision's id. */
export async function upgrade(app, cluster, release: (next: boolean) => object[]) {
  await Promise.all(release(false).map((object) => cluster.admin.create(object, { manager: "kubectl-create" })));
  return (await app.push(release(true))).revisionId;
}
