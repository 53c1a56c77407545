import type { Command } from "commander";
import type { DiffFlags } from "./diff";
import { outputOption } from "./diff-output";
import { repeated, withInputOptions } from "./manifest-input";
import { parseNamespace, parseText } from "./settings";

export function addDiffCommand(program: Command): void {
  withInputOptions(program.command("diff").description("Show what applying manifests would change, and why"))
    .option(
      "-n, --namespace <name>",
      'for objects that name none (default: the context\'s, else "default")',
      parseNamespace,
    )
    .option("--kubeconfig <file>", "kubeconfig to use (default: KUBECONFIG, else ~/.kube/config)", parseText)
    .option("--context <name>", "context to use (default: the current one)", parseText)
    .option("--rules <file>", "YAML list of rules, as a source has them", parseText)
    .option("--adopt <manager>", "field manager whose fields count as yours; may be repeated", repeated)
    .addOption(outputOption("how to print the result").default("text"))
    .addHelpText("after", "\nExits with 0 if nothing differs, 1 if something does, and 2 on an error.")
    .action(async (flags: DiffFlags) => {
      process.exitCode = await (await import("./diff")).runDiff(flags);
    });
}
