import { Option, type Command } from "commander";
import type { Target } from "../cluster/connect";
import { parseText, parseTexts } from "./settings";

/** kubectl's flags, for a command that talks to a cluster itself. */
export interface ClusterFlags {
  kubeconfig?: string;
  context?: string;
  inCluster?: true;
  as?: string;
  asGroup?: string[];
  asUid?: string;
}

export function withClusterOptions(command: Command): Command {
  return command
    .option("--kubeconfig <file>", "kubeconfig to use (default: KUBECONFIG, else ~/.kube/config)", parseText)
    .option("--context <name>", "context to use (default: the current one)", parseText)
    .addOption(
      new Option("--in-cluster", "use the pod's service account (default: if there is no kubeconfig)").conflicts([
        "kubeconfig",
        "context",
      ]),
    )
    .option("--as <user>", "user or service account to impersonate", parseText)
    .option("--as-group <group>", "group to impersonate; may be repeated", parseTexts)
    .option("--as-uid <uid>", "uid to impersonate", parseText);
}

export function targetOf({
  kubeconfig,
  context,
  inCluster,
  as: user,
  asGroup: groups,
  asUid: uid,
}: ClusterFlags): Target {
  return { kubeconfig, context, inCluster, as: { user, groups, uid }, attended: true };
}

/** kubectl reads `-n=shop` as `-n shop`, where commander would keep the `=`. */
export function withoutEquals(args: readonly string[]): string[] {
  const end = args.includes("--") ? args.indexOf("--") : args.length;
  return args.flatMap((arg, index) => (index < end && /^(-R?[a-z])=(.*)$/s.exec(arg)?.slice(1)) || [arg]);
}
