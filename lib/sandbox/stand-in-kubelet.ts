import { setTimeout as sleep } from "node:timers/promises";
import { ApiException, AppsV1Api, BatchV1Api, CoreV1Api, KubeConfig, type V1ObjectMeta } from "@kubernetes/client-node";
import type { Logger } from "pino";
import { kubeconfigOf, type User } from "./credentials";

/* eslint-disable @typescript-eslint/no-unsafe-class-instance-assignment -- client-node's models are written as literals. */

export const KUBELET_USER: User = { name: "stand-in-kubelet", groups: ["system:masters"] };

const MESSAGE = "Reported by the demo's stand-in for the kubelet. No container ran.";
/** Long enough to watch a step run. */
const TAKES_MS = 2000;
const PASS_MS = 500;

/** An object that is not yet ready or done, and how to say that it is. */
interface Waiting {
  metadata: V1ObjectMeta | undefined;
  finish: (target: { name: string; namespace: string; fieldManager: string }) => Promise<unknown>;
}

/**
 * Reports each Pod as ready, or as done if it is meant to end, until `signal` aborts. Without a controller manager there
 * are no Pods, so it reports on Deployments and Jobs themselves.
 */
export async function standInForKubelet(
  { dir, hasControllers }: { dir: string; hasControllers: boolean },
  log: Logger,
  signal: AbortSignal,
): Promise<void> {
  const config = new KubeConfig();
  config.loadFromFile(kubeconfigOf(dir, KUBELET_USER.name));
  const [core, apps] = [config.makeApiClient(CoreV1Api), config.makeApiClient(AppsV1Api)];
  const batch = config.makeApiClient(BatchV1Api);
  const keyOf = ({ metadata }: Waiting): string => [metadata?.uid, metadata?.generation].join();

  let seenAt = new Map<string, number>();
  while (await sleep(PASS_MS, true, { signal }).catch(() => false)) {
    try {
      const all = hasControllers ? await pods(core) : [...(await deployments(apps)), ...(await jobs(batch))];
      const before = seenAt;
      seenAt = new Map(all.map((each) => [keyOf(each), before.get(keyOf(each)) ?? Date.now()]));
      for (const each of all) {
        const { name = "", namespace = "" } = each.metadata ?? {};
        if (Date.now() - (seenAt.get(keyOf(each)) ?? 0) >= TAKES_MS)
          await each.finish({ name, namespace, fieldManager: "kubelet" });
      }
    } catch (err) {
      // An object may change or go between the list and the write. The next pass tries again.
      if (!signal.aborted) log[err instanceof ApiException ? "debug" : "warn"]({ err }, "A pass failed");
    }
  }
}

function holds(type: string, more?: { reason: string }): { type: string; status: string; lastTransitionTime: Date } {
  return { type, status: "True", lastTransitionTime: new Date(), ...{ message: MESSAGE }, ...more };
}

async function pods(api: CoreV1Api): Promise<Waiting[]> {
  const { items } = await api.listPodForAllNamespaces({ fieldSelector: "status.phase=Pending" });
  return items.map(({ metadata, spec }) => ({
    metadata,
    finish(target) {
      const phase = spec?.restartPolicy === "Always" ? "Running" : "Succeeded";
      const status = { phase, message: MESSAGE, conditions: phase === "Running" ? [holds("Ready")] : [] };
      return api.replaceNamespacedPodStatus({ ...target, body: { metadata, spec, status } });
    },
  }));
}

async function deployments(api: AppsV1Api): Promise<Waiting[]> {
  const { items } = await api.listDeploymentForAllNamespaces();
  return items
    .filter(({ metadata, status }) => status?.observedGeneration !== metadata?.generation)
    .map(({ metadata, spec }) => ({
      metadata,
      finish(target) {
        const replicas = spec?.replicas ?? 1;
        const status = {
          ...{ replicas, updatedReplicas: replicas, readyReplicas: replicas, availableReplicas: replicas },
          observedGeneration: metadata?.generation,
          conditions: [holds("Available"), holds("Progressing", { reason: "NewReplicaSetAvailable" })],
        };
        return api.replaceNamespacedDeploymentStatus({ ...target, body: { metadata, spec, status } });
      },
    }));
}

async function jobs(api: BatchV1Api): Promise<Waiting[]> {
  const { items } = await api.listJobForAllNamespaces();
  return items
    .filter(({ spec, status }) => !spec?.suspend && !status?.conditions?.length)
    .map(({ metadata, spec }) => ({
      metadata,
      finish(target) {
        const status = {
          ...{ startTime: metadata?.creationTimestamp, completionTime: new Date(), succeeded: spec?.completions ?? 1 },
          conditions: [holds("SuccessCriteriaMet"), holds("Complete")],
        };
        return api.replaceNamespacedJobStatus({ ...target, body: { metadata, spec, status } });
      },
    }));
}
