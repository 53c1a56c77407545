import { InvalidArgumentError, Option } from "commander";
import { sourceNameSchema } from "../api/contract";
import { NAMESPACE_NAME } from "../sources/checks";

const LOG_LEVELS = ["debug", "info", "warn", "error", "silent"];

/** What `serve` and `demo` share. */
export interface ServerSettings {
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
    setting("--public-url <url>", "where people reach Driftgate, if behind a proxy").argParser(parseOrigin),
    setting("--log-level <level>", "least severe level to log").choices(LOG_LEVELS).default(defaults.logLevel),
  ];
}

/** An empty value is usually an unset shell variable. As a host it would mean every address. */
export function parseText(text: string): string {
  if (text.trim() === "") throw new InvalidArgumentError("It must not be empty.");
  return text;
}

export function parseNamespace(text: string): string {
  if (NAMESPACE_NAME.test(text)) return text;
  throw new InvalidArgumentError("Use up to 63 lower-case letters, digits and hyphens.");
}

export function parseSourceName(text: string): string {
  const problem = sourceNameSchema.safeParse(text).error?.issues[0];
  if (problem) throw new InvalidArgumentError(`${problem.message}.`);
  return text;
}

function parsePort(text: string): number {
  if (/^\d{1,5}$/.test(text) && Number(text) <= 65535) return Number(text);
  throw new InvalidArgumentError("Use a number from 0 to 65535.");
}

function parseOrigin(text: string): string {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (url && /^https?:$/.test(url.protocol) && url.href === `${url.origin}/`) return url.origin;
  throw new InvalidArgumentError("Use an http or https URL with no path, such as https://driftgate.example.com.");
}
