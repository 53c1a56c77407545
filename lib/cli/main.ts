import { join } from "node:path";
import { Command, Option } from "commander";
import manifest from "../../package.json";
import { parseToken } from "../config/credentials";
import { loadConfig } from "../config/load";
import { NO_CONFIG, type ServerSettings } from "../config/schema";
import { dataFolder } from "../sandbox/user-folders";
import { checkCanListen } from "../server/listen";
import { escapeUnseen } from "../text/visible";
import { withoutEquals } from "./cluster-flags";
import {
  addBackupCommands,
  addConfigCommand,
  addDiffCommand,
  addDriftCommand,
  addGateCommand,
  addPreviewCommand,
  addPushCommand,
} from "./commands";
import type { DemoOptions } from "./demo";
import { readManifestFiles } from "./manifest-files";
import type { ServeOptions } from "./serve";
import {
  gateOptions,
  parseNamespace,
  parseSourceName,
  parseText,
  parseTexts,
  serverOptions,
  setting,
  targetsOf,
  withConfig,
  type ClusterChoice,
} from "./settings";
import { flushed, outliveReaders } from "./terminal";

type ServeFlags = Omit<ServeOptions, "targets" | "manifests" | "config"> &
  ClusterChoice & { filename?: string[]; config?: string };

const EXIT_ERROR = 2;
/** How long a server that has stopped waits for the reader of its log. Any other command waits as long as it takes. */
const LOG_PATIENCE_MS = 2000;

/** Commander has printed its help, or its complaint, and only the exit is left. */
class Said extends Error {
  constructor(readonly exitCode: number) {
    super();
  }
}

let isServer = false;
outliveReaders();

const program = new Command("driftgate")
  .description(manifest.description)
  .version(manifest.version)
  .configureOutput({ outputError: (text) => console.error(text.trim().replaceAll("\n", " ")) })
  .exitOverride(({ exitCode }) => {
    throw new Said(exitCode === 0 ? 0 : EXIT_ERROR);
  });

// Commands are imported when they run: Next and the Kubernetes client take seconds to load.

serverCommand("demo", "Start a local control plane with examples, and the dashboard on it", "warn")
  .option("--reset", "delete the demo's cluster and decisions, and start with fresh examples")
  .action(async (options: Omit<DemoOptions, "config">) => {
    const settings = await prepare({ ...options, config: NO_CONFIG });
    await (await import("./demo")).runDemo(settings);
  });

const serve = serverCommand("serve", "Start the dashboard on your own clusters", "info")
  .optionsGroup("Cluster (one is required):")
  .addOption(setting("--config <file>", "driftgate.yaml, with clusters, sources and more").argParser(parseText))
  .addOption(setting("--kubeconfig <file>", "kubeconfig to use, at its current context").argParser(parseText))
  .addOption(
    setting("--context <name>", "context to use, of --kubeconfig or else your own; may be repeated").argParser(
      parseTexts,
    ),
  )
  .addOption(
    new Option("--in-cluster", "use the pod's service account (env: DRIFTGATE_IN_CLUSTER=true)").conflicts([
      "kubeconfig",
      "context",
    ]),
  )
  .optionsGroup("Manifests:")
  .option("--discover", "follow what Helm, Flux, Argo CD and kubectl have deployed (env: DRIFTGATE_DISCOVER=true)")
  .addOption(
    setting("-f, --filename <path>", "file, folder or - (stdin) to load once; may be repeated").argParser(parseTexts),
  )
  .addOption(
    setting("-n, --namespace <name>", 'for objects that name none (default: the context\'s, else "default")').argParser(
      parseNamespace,
    ),
  )
  .addOption(setting("--source <name>", "push source to load them into").default("files").argParser(parseSourceName))
  .action(async (flags: ServeFlags, command: Command) => {
    const config = flags.config === undefined ? NO_CONFIG : await loadConfig(flags.config);
    const options = withConfig(command, {
      ...flags,
      config,
      discover: flags.discover ?? process.env.DRIFTGATE_DISCOVER === "true",
    });
    const settings = await prepare({ ...options, targets: targetsOf(options, config.clusters, process.env) });
    const manifests = options.filename && (await readManifestFiles(options.filename));
    await (await import("./serve")).runServe({ ...settings, manifests });
  });
serve.optionsGroup("Gate:");
for (const option of gateOptions()) serve.addOption(option);

addDriftCommand(program);
addDiffCommand(program);
addPushCommand(program);
addPreviewCommand(program);
addGateCommand(program);
addConfigCommand(program);
addBackupCommands(program);

function serverCommand(name: string, description: string, logLevel: string): Command {
  const command = program.command(name).description(description);
  command.hook("preAction", () => void (isServer = true));
  const dataDir = join(dataFolder(process.env), name);
  for (const option of serverOptions({ dataDir, logLevel })) command.addOption(option);
  return command.addHelpText(
    "after",
    "\nSet DRIFTGATE_ADMIN_TOKEN to choose the token. Otherwise one is made, and kept in the data folder.",
  );
}

/** The token and the keys have no flags, since anyone on the machine can read a command line. */
async function prepare<Options extends ServerSettings>(options: Options): Promise<Options> {
  const given = process.env.DRIFTGATE_ADMIN_TOKEN;
  const adminToken = given ? parseToken(given, "DRIFTGATE_ADMIN_TOKEN") : undefined;
  await checkCanListen(options);
  const { DRIFTGATE_SECRET_KEY: secretKey, DRIFTGATE_GATE_SECRET: gateSecret } = process.env;
  return { ...options, adminToken, secretKey: secretKey || undefined, gateSecret: gateSecret || undefined };
}

async function run(): Promise<void> {
  try {
    await program.parseAsync(withoutEquals(process.argv));
  } catch (error) {
    process.exitCode = EXIT_ERROR;
    if (error instanceof Said) process.exitCode = error.exitCode;
    // Not the console, which `serve` turns into its JSON log.
    else process.stderr.write(`error: ${escapeUnseen(error instanceof Error ? error.message : String(error))}\n`);
  }
  if (isServer) setTimeout(() => process.exit(), LOG_PATIENCE_MS);
  await flushed();
  process.exit();
}

await run();
