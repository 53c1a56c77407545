import { homedir } from "node:os";
import { delimiter, join } from "node:path";
import type { Target } from "../cluster/connect";

export interface ClusterChoice {
  kubeconfig?: string;
  context?: string;
  inCluster?: true;
}

/** The cluster that the user named. The current context of their own kubeconfig is never assumed: it may be anything. */
export function targetOf({ kubeconfig, context, inCluster }: ClusterChoice, env: NodeJS.ProcessEnv): Target {
  if (kubeconfig !== undefined) return { kubeconfig, context };
  if (context !== undefined) return { kubeconfig: ownKubeconfig(env), context };
  // Commander would take this variable for true whatever it holds, `false` included.
  if (inCluster ?? env.DRIFTGATE_IN_CLUSTER === "true") return { inCluster: true };
  throw new Error("Choose a cluster with --kubeconfig, --context or --in-cluster. `driftgate demo` needs none.");
}

function ownKubeconfig(env: NodeJS.ProcessEnv): string {
  const [file = join(homedir(), ".kube", "config"), ...others] = env.KUBECONFIG?.split(delimiter).filter(Boolean) ?? [];
  if (others.length > 0) throw new Error("KUBECONFIG lists several files. Name the one to use with --kubeconfig.");
  return file;
}
