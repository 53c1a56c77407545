import type { z } from "zod";
import type { Client } from "../api/client";
import { isApiError } from "../model/error";
import { MAX_COMMIT_TEXT, type pushQuerySchema } from "../model/records";
import { tallyOf } from "../report/trial";
import { findProgram, run } from "../sources/program";
import { bodyOf } from "../sources/types/push";
import { plural } from "../text/wording";
import { escapeUnseen } from "../text/visible";
import type { Format } from "./diff-output";
import { readInput, type InputFlags } from "./manifest-input";
import { showPreview, troublesOf } from "./preview";
import { statusOf, waitForOutcome } from "./push-wait";
import { clientOf } from "./settings";
import { print, say, withProgress } from "./terminal";

export interface PushFlags extends InputFlags {
  server: string;
  commit?: string;
  create?: true;
  namespace?: string;
  wait?: true;
  /** False with `--no-health`. */
  health: boolean;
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
  if (!flags.health && !flags.wait) throw new Error("--no-health needs --wait.");
  const client = clientOf(flags.server, "a token that may write to the source");
  const manifests = await readInput(flags);
  const body = bodyOf(manifests);
  const query = flags.commit === undefined ? {} : await describeCommit(flags.commit);
  const planning = `Planning ${plural(manifests.length, "object")}`;
  await ensureSource(client, name, flags);
  const request = { params: { name }, body };

  if (flags.preview)
    return showPreview(
      await withProgress(() => planning, client("POST /sources/{name}/previews", request)),
      flags.output,
    );
  const { url, counts, revisionId, ...pushed } = await withProgress(
    () => planning,
    client("PUT /sources/{name}/manifests", { ...request, query }),
  );
  say(`Pushed to ${name}: ${tallyOf(counts)}`);
  await print(`${escapeUnseen(url)}\n`);
  // The push has succeeded, whether or not more can be said of it.
  const revision = await client("GET /revisions/{id}", { params: { id: revisionId } }).catch(() => undefined);
  for (const line of troublesOf(pushed.flags, revision?.unplanned ?? [])) say(line);
  if (revision?.reconciliations.length) say(`Changes: ${statusOf(revision)}`);
  if (!flags.wait) return 0;
  const { code, message } = await waitForOutcome(client, revisionId, flags);
  say(message);
  return code;
}

async function ensureSource(client: Client, name: string, { create, namespace, server }: PushFlags): Promise<void> {
  try {
    await client("GET /sources/{name}", { params: { name } });
  } catch (cause) {
    if (isApiError(cause) && cause.problem.code === "unavailable")
      throw new Error(`${server}: ${cause.message}`, { cause });
    if (!isApiError(cause) || cause.problem.code !== "not-found") throw cause;
    if (!create) throw new Error(`There is no source named ${name}. To make one, push with --create.`, { cause });
    await client("PUT /sources/{name}", { params: { name }, body: { type: "push", namespace } });
    say(`Created the source ${name}`);
  }
}

/** Asks the git repository of the working directory. */
async function describeCommit(revision: string): Promise<Partial<z.output<typeof pushQuerySchema>>> {
  const format = "--format=%H%x00%an%x00%ae%x00%s";
  const args = ["log", "-1", "--no-show-signature", format, "--end-of-options", `${revision}^{commit}`, "--"];
  const printed = await run(findProgram("git"), args, {
    cwd: ".",
    env: process.env,
    seconds: 30,
    redact: (text) => text,
  });
  const [commit, author, email, subject] = printed
    .toString()
    .split("\0")
    .map((text) => text.trim().slice(0, MAX_COMMIT_TEXT));
  return { commit, author, email, subject };
}
