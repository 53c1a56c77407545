import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { ApiException, AppsV1Api, KubeConfig } from "@kubernetes/client-node";
import type { Logger } from "pino";
import { kubeconfigOf, type User } from "../credentials";
import type { Kubectl } from "../kubectl";
import { cacheDeployment, NAMESPACE } from "./cache";
import { reconcileByPlan, reconcileNaively } from "./reconcile";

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
