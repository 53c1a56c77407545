import { isDeepStrictEqual } from "node:util";
import type { AppsV1Api, V1Deployment } from "@kubernetes/client-node";
import { plan } from "../../library/plan";

export interface Pass {
  api: AppsV1Api;
  target: { name: string; namespace: string; fieldManager: string };
  desired: V1Deployment;
  observed: V1Deployment;
}

/** The server fills in defaults, so the two specs never match, and every pass writes what changes nothing. */
export async function reconcileNaively({ api, target, desired, observed }: Pass): Promise<void> {
  if (isDeepStrictEqual(structuredClone(observed.spec), desired.spec)) return;
  observed.spec = desired.spec;
  await api.replaceNamespacedDeployment({ ...target, body: observed });
}

/** The same operator on `driftgate/plan`. It writes only when a field triggers. */
export async function reconcileByPlan({ api, target, desired, observed }: Pass): Promise<void> {
  const result = plan({ desired, observed, fieldManager: target.fieldManager });
  if (result.verdict === "update") await api.patchNamespacedDeployment({ ...target, body: result.patch });
}
