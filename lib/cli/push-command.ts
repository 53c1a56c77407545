import { InvalidArgumentError, Option, type Command } from "commander";
import { outputOption } from "./diff-output";
import { withInputOptions } from "./manifest-input";
import type { PushFlags } from "./push";
import { parseNamespace, parseSourceName, parseText, setting } from "./settings";

const HELP = `
Set DRIFTGATE_TOKEN to a token that may write to the source.
Exits with 0 on success and 2 on an error. With --wait: 1 if a change was rejected or failed,
3 if time ran out, and 4 if a later revision replaced this one.`;

export function addPushCommand(program: Command): void {
  withInputOptions(program.command("push").description("Submit manifests to a server, and print the review link"))
    .argument("<source>", "push source whose manifests these replace", parseSourceName)
    .addOption(setting("--server <url>", "where Driftgate runs").makeOptionMandatory())
    .option("--commit <revision>", "git commit that the manifests come from, such as HEAD", parseText)
    .option("--create", "create the source if it is missing")
    .option("-n, --namespace <name>", "with --create: the new source's namespace", parseNamespace)
    .option("--wait", "wait until every change is applied or turned down")
    .option("--timeout <seconds>", "with --wait: when to give up (default: never)", parseSeconds)
    .addOption(
      new Option("--preview", "only plan, for a link that cannot be approved").conflicts(["wait", "create", "commit"]),
    )
    .addOption(outputOption("with --preview: print the plan in place of the link"))
    .addHelpText("after", HELP)
    .action(async (source: string, flags: PushFlags) => {
      process.exitCode = await (await import("./push")).runPush(source, flags);
    });
}

function parseSeconds(text: string): number {
  if (/^[1-9]\d{0,5}$/.test(text)) return Number(text);
  throw new InvalidArgumentError("Use a whole number of seconds, from 1 to 999999.");
}
