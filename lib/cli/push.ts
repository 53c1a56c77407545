import { createClient, type Client } from "../api/client";
import { isApiError } from "../api/error";
import { parseToken } from "../auth/admin-token";
import { printJson } from "../manifest/json-text";
import { tallyOf } from "../report/trial";
import { printTrial, type Format } from "./diff-output";
import { readInput, type InputFlags } from "./manifest-input";
import { waitForOutcome } from "./push-wait";
import { print, printable, say, withProgress } from "./terminal";

export interface PushFlags extends InputFlags {
  server: string;
  create?: true;
  namespace?: string;
  wait?: true;
  timeout?: number;
  preview?: true;
  output?: Format;
}

const NEEDS = [
  ["namespace", "create"],
  ["timeout", "wait"],
  ["output", "preview"],
] as const;

/** `driftgate push`. Gives the exit code. */
export async function runPush(name: string, flags: PushFlags): Promise<number> {
  for (const [flag, needed] of NEEDS)
    if (flags[flag] && !flags[needed]) throw new Error(`--${flag} needs --${needed}.`);
  const client = clientOf(flags.server);
  const body = (await readInput(flags)).map(({ object }) => printJson(object)).join("\n---\n");
  await ensureSource(client, name, flags);
  const request = { params: { name }, body };

  if (flags.preview) {
    const { url, ...preview } = await withProgress("Planning", client("POST /sources/{name}/previews", request));
    say(`Preview of ${name}: ${tallyOf(preview.counts)}\nIt cannot be approved, and expires at ${preview.expiresAt}.`);
    await (flags.output ? printTrial(preview, flags.output, url) : print(`${printable(url)}\n`));
    return preview.counts.invalid + preview.counts.unknown > 0 ? 2 : 0;
  }
  const { url, counts, revisionId } = await withProgress("Planning", client("PUT /sources/{name}/manifests", request));
  say(`Pushed to ${name}: ${tallyOf(counts)}`);
  await print(`${printable(url)}\n`);
  if (!flags.wait) return 0;
  const { code, message } = await withProgress("Waiting", waitForOutcome(client, revisionId, flags.timeout));
  say(message);
  return code;
}

function clientOf(server: string): Client {
  const url = URL.canParse(server) ? new URL(server) : undefined;
  if (!url || !/^https?:$/.test(url.protocol) || url.username || url.password)
    throw new Error("--server needs an http:// or https:// address with no credentials in it.");
  const token = process.env.DRIFTGATE_TOKEN;
  if (!token) throw new Error("Set DRIFTGATE_TOKEN to a token that may write to the source.");
  return createClient({ url: url.origin, token: parseToken(token, "DRIFTGATE_TOKEN") });
}

async function ensureSource(client: Client, name: string, { create, namespace }: PushFlags): Promise<void> {
  try {
    await client("GET /sources/{name}", { params: { name } });
  } catch (cause) {
    if (!isApiError(cause) || cause.problem.code !== "not-found") throw cause;
    if (!create) throw new Error(`There is no source named ${name}. To make one, push with --create.`, { cause });
    await client("PUT /sources/{name}", { params: { name }, body: { type: "push", namespace } });
    say(`Created the source ${name}`);
  }
}
