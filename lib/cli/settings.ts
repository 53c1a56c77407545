import { InvalidArgumentError, Option, type Command } from "commander";
import type { ZodType } from "zod";
import { createClient, type Client } from "../api/client";
import type { Target } from "../cluster/connect";
import { parseToken } from "../config/credentials";
import type { ServerSettings } from "../config/schema";
import { serverSchema, textSchema } from "../config/server";
import { sourceNameSchema } from "../model/records";
import { NAMESPACE_NAME } from "../sources/checks";

export interface ClusterChoice {
  kubeconfig?: string;
  context?: string[];
  inCluster?: true;
}

/** An option that is also read from its variable: `--data-dir` from `DRIFTGATE_DATA_DIR`. */
export function setting(flags: string, description: string): Option {
  const option = new Option(flags, description);
  return option.env(`DRIFTGATE_${option.name().toUpperCase().replaceAll("-", "_")}`);
}

export function serverOptions(defaults: Pick<ServerSettings, "dataDir" | "logLevel">): Option[] {
  return [
    setting("--host <address>", "address to listen on").default("127.0.0.1").argParser(parseText),
    setting("--port <number>", "port to listen on; 0 takes a free one").default(3000).argParser(parsePort),
    setting("--data-dir <folder>", "where state is kept").default(defaults.dataDir).argParser(parseText),
    setting("--public-url <url>", "where people reach Driftgate, if behind a proxy").argParser(
      parserOf(serverSchema.shape.publicUrl),
    ),
    setting("--log-level <level>", "least severe level to log")
      .choices(serverSchema.shape.logLevel.options)
      .default(defaults.logLevel),
  ];
}

export function gateOptions(): Option[] {
  const { gateUrl, gateService } = serverSchema.shape;
  return [
    setting("--gate-port <number>", "port of the gate's HTTPS listener, which is off without it").argParser(parsePort),
    setting("--gate-host <address>", "address that it listens on (default: 127.0.0.1)").argParser(parseText),
    setting("--gate-url <url>", "where API servers reach it").argParser(parserOf(gateUrl)),
    setting("--gate-service <namespace/name[:port]>", "Service by which its own cluster reaches it").argParser(
      parserOf(gateService),
    ),
    setting("--gate-cert-dir <folder>", "holds tls.crt, tls.key and ca.crt (default: generated)").argParser(parseText),
  ];
}

export const parseText = parserOf(textSchema);
export const parseTexts = (text: string, earlier: string[] = []): string[] => [...earlier, parseText(text)];
export const parseSourceName = parserOf(sourceNameSchema);

export function parseNamespace(text: string): string {
  if (NAMESPACE_NAME.test(text)) return text;
  throw new InvalidArgumentError("Use up to 63 lower-case letters, digits and hyphens.");
}

/** Flags and variables come first, then the file, then defaults. */
export function withConfig<Options extends ServerSettings>(command: Command, options: Options): Options {
  const { config } = options;
  const fromFile = serverSchema
    .keyof()
    .options.filter(
      (key) => config[key] !== undefined && (command.getOptionValueSource(key) ?? "default") === "default",
    );
  return { ...options, ...Object.fromEntries(fromFile.map((key) => [key, config[key]])) };
}

function parsePort(text: string): number {
  return parserOf(serverSchema.shape.port)(/^\d+$/.test(text) ? Number(text) : text);
}

function parserOf<Value>(schema: ZodType<Value>): (given: unknown) => Value {
  return (given) => {
    const parsed = schema.safeParse(given);
    if (parsed.success) return parsed.data;
    throw new InvalidArgumentError(`${parsed.error.issues[0]?.message ?? "It is not valid"}.`);
  };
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

/** For a command that asks a running server. `needed` describes the token that it takes. */
export function clientOf(server: string, needed: string): Client {
  const url = URL.canParse(server) ? new URL(server) : undefined;
  if (!url || !/^https?:$/.test(url.protocol) || url.username || url.password)
    throw new Error("--server needs an http:// or https:// address with no credentials in it.");
  const token = process.env.DRIFTGATE_TOKEN;
  if (!token) throw new Error(`Set DRIFTGATE_TOKEN to ${needed}.`);
  return createClient({ url: url.origin, token: parseToken(token, "DRIFTGATE_TOKEN") });
}
