import { InvalidArgumentError, Option, type Command } from "commander";
import type { ZodType } from "zod";
import { sourceNameSchema } from "../api/contract";
import type { Config } from "../config/schema";
import { serverSchema, textSchema } from "../config/server";
import { NAMESPACE_NAME } from "../sources/checks";

export interface GateListenerSettings extends Pick<
  Config,
  "gatePort" | "gateHost" | "gateUrl" | "gateService" | "gateCertDir"
> {
  /** The gates' paths come from it. Without it, one is made and kept in the store. */
  gateSecret?: string;
}

/** What `serve` and `demo` share. */
export interface ServerSettings extends GateListenerSettings {
  host: string;
  /** 0 takes any free port. */
  port: number;
  dataDir: string;
  publicUrl?: string;
  /** Without it, the data folder's token is used. */
  adminToken?: string;
  /** Encrypts Secret values at rest. Without it, the data folder's key is used. */
  secretKey?: string;
  logLevel: string;
  config: Config;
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
