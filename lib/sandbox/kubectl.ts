import { dirname, join } from "node:path";
import { runProgram } from "./run-program";

/** Runs kubectl with `input` on its standard input, and gives what it printed. */
export type Kubectl = (args: string[], input?: string) => Promise<string>;

/** A kubectl that reads nothing of the user's: not their kubeconfig, their cache or their preferences. */
export function kubectlOn(program: string, kubeconfig: string): Kubectl {
  const env = {
    ...process.env,
    KUBECONFIG: kubeconfig,
    KUBECACHEDIR: join(dirname(kubeconfig), "cache"),
    KUBERC: "off",
  };
  return (args, input) => runProgram(program, [`--kubeconfig=${kubeconfig}`, ...args], { input, env });
}
