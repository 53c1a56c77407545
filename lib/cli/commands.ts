import { join } from "node:path";
import { InvalidArgumentError, Option, type Command } from "commander";
import { loadConfig } from "../config/load";
import { configJsonSchema, NO_CONFIG } from "../config/schema";
import type { JsonObject } from "../manifest/json";
import { printYaml } from "../manifest/yaml";
import { RENDERERS, discoverSchema, type GateManifestQuery } from "../model/records";
import { dataFolder } from "../sandbox/user-folders";
import { withClusterOptions } from "./cluster-flags";
import type { DiffFlags } from "./diff";
import { outputOption } from "./diff-output";
import type { DriftFlags } from "./drift";
import { selectorOption, withInputOptions } from "./manifest-input";
import type { PreviewFlags } from "./preview";
import type { PushFlags } from "./push";
import { clientOf, parseNamespace, parseSourceName, parseText, parseTexts, setting } from "./settings";
import { print } from "./terminal";

const PUSH_HELP = `
Set DRIFTGATE_TOKEN to a token that may write to the source.
Exits with 0 on success and 2 on an error. With --wait: 1 if the revision failed or was rejected,
3 if time ran out, and 4 if a later revision replaced this one.`;

const PREVIEW_HELP = `
Set DRIFTGATE_TOKEN to a submitter's or an approver's token. It writes nothing.
Exits with 2 if the ref conflicts, does not render or would be refused, and otherwise with 0.`;

const GATE_HELP = `
Set DRIFTGATE_TOKEN to an admin's token. The output holds the gate's secret path, so keep it out of git.

Turn a gate on:     driftgate gate manifest SOURCE | kubectl apply -f -
Remove every gate:  kubectl delete validatingwebhookconfigurations -l driftgate.io/gate`;

export function addDriftCommand(program: Command): void {
  const drift = program.command("drift").description("Show what has changed in a cluster since it was deployed");
  withClusterOptions(drift)
    .option("-n, --namespace <name>", "only this namespace or glob; may be repeated (default: all)", parseNamespaces)
    .option("--exclude <name>", "leave out this namespace or glob; may be repeated", parseNamespaces)
    .option("--rules <file>", "YAML list of rules, as a source has them", parseText)
    .addOption(outputOption("how to print the result").default("text"))
    .addHelpText(
      "after",
      "\nIt writes nothing. Exits with 0 if nothing has drifted, 1 if something has, and 2 on an error.",
    )
    .action(async (flags: DriftFlags) => {
      process.exitCode = await (await import("./drift")).runDrift(flags);
    });
}

function parseNamespaces(text: string, earlier: string[] = []): string[] {
  const { data, error } = discoverSchema.shape.namespaces.safeParse([...earlier, text]);
  if (data) return data;
  throw new InvalidArgumentError(`${error?.issues[0]?.message ?? "It is not valid"}.`);
}

export function addDiffCommand(program: Command): void {
  const diff = program.command("diff").description("Show what applying manifests would change, and why");
  withClusterOptions(withInputOptions(diff))
    .option(
      "-n, --namespace <name>",
      'for objects that name none (default: the context\'s, else "default")',
      parseNamespace,
    )
    .addOption(
      new Option("--renderer <name>", "render the folder after -f, as a source would")
        .choices(RENDERERS)
        .conflicts("kustomize"),
    )
    .addOption(
      new Option("--chart <name>", "a published chart, in place of -f")
        .argParser(parseText)
        .conflicts(["filename", "kustomize", "renderer"]),
    )
    .option("--repo <url>", "with --chart: its chart repository, or oci://host/path", parseText)
    .option("--chart-version <version>", "with --chart: a version or range (default: the newest)", parseText)
    .option("--release <name>", "for a chart: the release's name (default: the folder's)", parseSourceName)
    .option("--values <file>", "for a chart: a file of values; may be repeated", parseTexts)
    .option("--set <key=value>", "for a chart: a value, as Helm takes it; may be repeated", parseTexts)
    .option("--set-string <key=value>", "the same, always as text", parseTexts)
    .option("--prune", "also show what was deployed with these manifests, and is no longer among them")
    .option("--all", "with --prune: count all that kubectl applied to their namespaces")
    .addOption(selectorOption("only the manifests with these labels, such as app=shop"))
    .option("--rules <file>", "YAML list of rules, as a source has them", parseText)
    .option("--adopt <manager>", "field manager whose fields count as yours; may be repeated", parseTexts)
    .addOption(outputOption("how to print the result").default("text"))
    .addHelpText("after", "\nExits with 0 if nothing differs, 1 if something does, and 2 on an error.")
    .action(async (flags: DiffFlags) => {
      process.exitCode = await (await import("./diff")).runDiff(flags);
    });
}

export function addPushCommand(program: Command): void {
  withInputOptions(program.command("push").description("Submit manifests to a server, and print the review link"))
    .argument("<source>", "push source whose manifests these replace", parseSourceName)
    .addOption(setting("--server <url>", "where Driftgate runs").makeOptionMandatory())
    .option("--commit <revision>", "git commit that the manifests come from, such as HEAD", parseText)
    .option("--create", "create the source if it is missing")
    .option("-n, --namespace <name>", "with --create: the new source's namespace", parseNamespace)
    .option("--wait", "wait until the revision is healthy, has failed or is turned down")
    .option("--no-health", "with --wait: stop once all is written, and do not wait for health")
    .option("--timeout <seconds>", "with --wait: when to give up (default: never)", parseSeconds)
    .addOption(
      new Option("--preview", "only plan, for a link that cannot be approved").conflicts(["wait", "create", "commit"]),
    )
    .addOption(outputOption("with --preview: print the plan in place of the link"))
    .addHelpText("after", PUSH_HELP)
    .action(async (source: string, flags: PushFlags) => {
      process.exitCode = await (await import("./push")).runPush(source, flags);
    });
}

export function addPreviewCommand(program: Command): void {
  program
    .command("preview")
    .description("Show what merging a branch would do to a git source's cluster")
    .argument("<source>", "git source", parseSourceName)
    .argument("<ref>", "branch, tag or commit, as the source's repository has it", parseText)
    .addOption(setting("--server <url>", "where Driftgate runs").makeOptionMandatory())
    .addOption(outputOption("how to print the result").default("text"))
    .addHelpText("after", PREVIEW_HELP)
    .action(async (source: string, ref: string, flags: PreviewFlags) => {
      process.exitCode = await (await import("./preview")).runPreview(source, ref, flags);
    });
}

export function addGateCommand(program: Command): void {
  program
    .command("gate")
    .description("Put other controllers' writes under review")
    .command("manifest")
    .description("Print the webhook configuration that sends a gate source's writes to a server")
    .argument("<source>", "gate source", parseSourceName)
    .addOption(setting("--server <url>", "where Driftgate runs").makeOptionMandatory())
    .addOption(
      new Option("--by <way>", "if the server has both --gate-url and --gate-service").choices(["url", "service"]),
    )
    .option("--inject-ca-from <namespace/name>", "cert-manager Certificate whose authority cert-manager fills in")
    .addHelpText("after", GATE_HELP)
    .action(async (name: string, { server, ...query }: GateManifestQuery & { server: string }) => {
      const client = clientOf(server, "an admin's token");
      const manifest = await client("GET /sources/{name}/gate-manifest", { params: { name }, query });
      await print(printYaml(manifest as JsonObject));
    });
}

export function addConfigCommand(program: Command): void {
  const config = program.command("config").description("Work with driftgate.yaml");
  config
    .command("check")
    .description("Check a file without starting anything")
    .argument("[file]", "the configuration", "driftgate.yaml")
    .action(async (file: string) => {
      await loadConfig(file);
      await print(`${file} is valid.\n`);
    });
  config
    .command("schema")
    .description("Print its JSON Schema, for editors")
    .action(() => print(`${JSON.stringify(configJsonSchema(), null, 2)}\n`));
}

function parseSeconds(text: string): number {
  if (/^[1-9]\d{0,5}$/.test(text)) return Number(text);
  throw new InvalidArgumentError("Use a whole number of seconds, from 1 to 999999.");
}

export function addBackupCommands(program: Command): void {
  storeCommand(program, "backup", "Copy the SQLite database, without its key, while the server runs")
    .argument("<file>", "a new file, or - for stdout", parseText)
    .action(async (file: string, _: unknown, command: Command) => {
      const { dataDir } = await folderOf(command, "pg_dump");
      const { backUp, backUpToStream } = await import("../upkeep/backup");
      if (file === "-") return backUpToStream(dataDir, process.stdout);
      await backUp(dataDir, file);
      console.log(`Backed ${dataDir} up to ${file}. It is of no use without the key, which you must keep apart.`);
    });

  storeCommand(program, "restore", "Make a backup the database of a data folder that has none")
    .argument("<file>", "what `driftgate backup` wrote, or - for stdin", parseText)
    .action(async (file: string, _: unknown, command: Command) => {
      const destination = await folderOf(command, "pg_restore");
      const voided = await (await import("../upkeep/backup")).restore(file, destination);
      console.log(`Restored into ${destination.dataDir}.\n${aftermath(voided)}`);
    });

  storeCommand(
    program,
    "after-restore",
    "Void approvals and suspend tokens in data that a snapshot has put back",
  ).action(async (_: unknown, command: Command) => {
    console.log(aftermath(await (await import("../upkeep/backup")).finishRestore(await storeOf(command))));
  });
}

function aftermath(voided: number): string {
  return (
    `Approved changes that are pending again: ${voided}. Everyone is signed out.\n` +
    "Tokens and share links are suspended. An admin enables those that are still wanted, on their pages."
  );
}

function storeCommand(program: Command, name: string, description: string): Command {
  return program
    .command(name)
    .description(description)
    .addOption(setting("--config <file>", "the server's driftgate.yaml").argParser(parseText))
    .addOption(setting("--data-dir <folder>", "the server's data folder (default: as for serve)").argParser(parseText));
}

interface Location {
  dataDir: string;
  secretKey?: string;
  databaseUrl?: string;
}

/** The data folder may still hold an old SQLite database, whose copy would pass for a backup. */
async function folderOf(command: Command, instead: string): Promise<Location> {
  const location = await storeOf(command);
  if (location.databaseUrl === undefined) return location;
  throw new Error(`DRIFTGATE_DATABASE_URL is set, so the data is in PostgreSQL. Use ${instead}.`);
}

/** Finds the store as `serve` does. */
async function storeOf(command: Command): Promise<Location> {
  const flags = command.opts<{ config?: string; dataDir?: string }>();
  const config = flags.config === undefined ? NO_CONFIG : await loadConfig(flags.config);
  return {
    dataDir: flags.dataDir ?? config.dataDir ?? join(dataFolder(process.env), "serve"),
    secretKey: process.env.DRIFTGATE_SECRET_KEY || undefined,
    databaseUrl: process.env.DRIFTGATE_DATABASE_URL || undefined,
  };
}
