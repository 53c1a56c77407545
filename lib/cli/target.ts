import type { Target } from "../cluster/connect";

export interface ClusterChoice {
  kubeconfig?: string;
  context?: string[];
  inCluster?: true;
}

/**
 * The clusters that the user named, by flags or else in driftgate.yaml. The current context of their own kubeconfig is
 * never assumed: it may be anything.
 */
export function targetsOf(choice: ClusterChoice, declared: Target[], env: NodeJS.ProcessEnv): Target[] {
  const { kubeconfig, context: contexts, inCluster } = choice;
  if (contexts) return [...new Set(contexts)].map((context) => ({ kubeconfig, context }));
  if (kubeconfig !== undefined) return [{ kubeconfig }];
  // Commander would take this variable for true whatever it holds, `false` included.
  if (inCluster ?? env.DRIFTGATE_IN_CLUSTER === "true") return [{ inCluster: true }];
  if (declared.length > 0) return declared;
  throw new Error(
    "Choose a cluster with --kubeconfig, --context or --in-cluster, or list some in --config. `driftgate demo` needs none.",
  );
}
