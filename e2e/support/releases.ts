import type { Admin } from "./admin";
import { until } from "./until";

export const WAVE = "argocd.argoproj.io/sync-wave";

export const annotated = (object, annotations) => ({ ...object, metadata: { ...object.metadata, annotations } });

/** `policy` is Helm's delete policy. */
export const helmHook = (object, events: string, { weight = "0", policy = "before-hook-creation" } = {}) =>
  annotated(object, { "helm.sh/hook": events, "helm.sh/hook-weight": weight, "helm.sh/hook-delete-policy": policy });

export const deployment = (name, image = "web:1", spec = {}) => ({
  apiVersion: "apps/v1",
  kind: "Deployment",
  metadata: { name },
  spec: {
    selector: { matchLabels: { app: name } },
    template: { metadata: { labels: { app: name } }, spec: { containers: [{ name: "app", image }] } },
    ...spec,
  },
});

const task = (image) => ({ restartPolicy: "Never", containers: [{ name: "task", image }] });

export const pod = (name, image = "task:1") => ({
  apiVersion: "v1",
  kind: "Pod",
  metadata: { name },
  spec: task(image),
});

export const job = (name, image = "task:1", spec = {}) => ({
  apiVersion: "batch/v1",
  kind: "Job",
  metadata: { name },
  spec: { backoffLimit: 0, template: { metadata: { labels: { app: name } }, spec: task(image) }, ...spec },
});

/** Does a kubelet's part, once there is a pending Pod with the label `app`, or of that name. */
export async function endPods(admin: Admin, namespace: string, app: string, phase: "Running" | "Succeeded" | "Failed") {
  const pods = await until(`a pending Pod of ${app}`, async () => {
    const { items } = await admin.send(
      "GET",
      `/api/v1/namespaces/${namespace}/pods?fieldSelector=status.phase=Pending`,
    );
    const own = items.filter(({ metadata }) => (metadata.labels?.app ?? metadata.name) === app);
    return own.length > 0 && own;
  });
  const status = { phase, conditions: [{ type: "Ready", status: phase === "Running" ? "True" : "False" }] };
  for (const { metadata } of pods)
    await admin.patch({ apiVersion: "v1", kind: "Pod", metadata }, "merge", { status }, { subresource: "status" });
}
