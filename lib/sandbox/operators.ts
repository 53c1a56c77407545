import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";
import { ApiException, AppsV1Api, KubeConfig, type V1Deployment } from "@kubernetes/client-node";
import type { Logger } from "pino";
import { plan } from "../library/plan";
import { kubeconfigOf, type User } from "./credentials";
import type { Kubectl } from "./programs";

/* eslint-disable @typescript-eslint/no-unsafe-class-instance-assignment -- client-node's models are written as literals. */

const NAMESPACE = "caches";

const NOTE =
  "An operator keeps this, and a gate holds its writes until you approve them. The one on driftgate/plan asks only for a real change. Its naive twin is on the Fights page.";

/** What both example operators keep in the cluster. It leaves a dozen fields to the API server's defaults. */
function cacheDeployment(name: string, version: string): V1Deployment {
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

export interface Pass {
  api: AppsV1Api;
  target: { name: string; namespace: string; fieldManager: string };
  desired: V1Deployment;
  observed: V1Deployment;
}

/** The server fills in defaults, so the two specs never match, and every pass writes what changes nothing. */
async function reconcileNaively({ api, target, desired, observed }: Pass): Promise<void> {
  if (isDeepStrictEqual(structuredClone(observed.spec), desired.spec)) return;
  observed.spec = desired.spec;
  await api.replaceNamespacedDeployment({ ...target, body: observed });
}

/** The same operator on `driftgate/plan`. It writes only when a field triggers. */
async function reconcileByPlan({ api, target, desired, observed }: Pass): Promise<void> {
  const result = plan({ desired, observed, fieldManager: target.fieldManager });
  if (result.verdict === "update") await api.patchNamespacedDeployment({ ...target, body: result.patch });
}

const GROUP = "operators";
const INSTALLED = "7.2";

const OPERATORS = [
  { user: "naive-operator", cache: "page-cache", wants: INSTALLED, reconcile: reconcileNaively },
  { user: "library-operator", cache: "session-cache", wants: "7.4", reconcile: reconcileByPlan },
];

export const OPERATOR_USERS: User[] = OPERATORS.map(({ user }) => ({ name: user, groups: [GROUP] }));

/** The source that reviews their writes. operators.yaml names it too. */
export const OPERATORS_GATE = {
  name: "operators",
  settings: {
    type: "gate",
    mode: "hold",
    namespaces: [NAMESPACE],
    kinds: ["Deployment.apps"],
    requesters: [GROUP],
    failurePolicy: "Fail",
  },
};

/** Passes come quickly at first, so that there is soon something to see, and then slow down. */
const PAUSE_MS = { first: 500, growth: 1.1, longest: 5000 };

/** Gives each operator its Deployment, and resolves once neither can write unreviewed. It may be cut off and run again. */
export async function installOperators(examples: string, kubectl: Kubectl): Promise<void> {
  await kubectl(["apply", "--filename=-"], await readFile(join(examples, "operators.yaml"), "utf8"));
  for (const { user, cache } of OPERATORS) {
    const installed = JSON.stringify(cacheDeployment(cache, INSTALLED));
    await kubectl(["apply", "--server-side", `--field-manager=${user}`, "--filename=-"], installed);
  }

  const dryRun = ["annotate", "deployments", "page-cache", "probe=", "--dry-run=server", `--namespace=${NAMESPACE}`];
  let answer = "";
  for (const deadline = Date.now() + 60_000; Date.now() < deadline;) {
    answer = await kubectl([...dryRun, "--as=probe", `--as-group=${GROUP}`]).catch(String);
    if (answer.includes("closed.gate.driftgate.io")) return;
    await sleep(100);
  }
  throw new Error(`The example operators' gate did not take effect. A dry run gave: ${answer}`);
}

/** Runs both operators, each as its own user of the control plane in `dir`, until `signal` aborts. */
export function startOperators(dir: string, log: Logger, signal: AbortSignal): void {
  for (const operator of OPERATORS) {
    const config = new KubeConfig();
    config.loadFromFile(kubeconfigOf(dir, operator.user));
    void operate(operator, config.makeApiClient(AppsV1Api), log.child({ operator: operator.user }), signal);
  }
}

async function operate(
  { user, cache, wants, reconcile }: (typeof OPERATORS)[number],
  api: AppsV1Api,
  log: Logger,
  signal: AbortSignal,
): Promise<void> {
  const target = { name: cache, namespace: NAMESPACE, fieldManager: user };
  const desired = cacheDeployment(cache, wants);
  const isOn = (): boolean => !signal.aborted;
  for (let pause = PAUSE_MS.first; isOn(); pause = Math.min(pause * PAUSE_MS.growth, PAUSE_MS.longest)) {
    try {
      await reconcile({ api, target, desired, observed: await api.readNamespacedDeployment(target) });
    } catch (error) {
      // A held write is a refusal like any other: the next pass tries again.
      if (isOn()) log[error instanceof ApiException ? "debug" : "warn"]({ err: error }, "A pass failed");
    }
    await sleep(pause, undefined, { signal }).catch(() => undefined);
  }
}
