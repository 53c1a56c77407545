import { spawn } from "node:child_process";
import { accessSync, constants } from "node:fs";
import { mkdtemp, realpath, rm } from "node:fs/promises";
import { availableParallelism, tmpdir } from "node:os";
import { basename, delimiter, join, resolve } from "node:path";
import { Semaphore } from "../async/locks";
import { MAX_BYTES } from "../manifest/limits/limits";
import { FetchError } from "../model/error";

const MAX_COMPLAINT_BYTES = 1024 * 1024;

/** git mostly waits for the network, so it has turns of its own, and more of them. */
const TURNS = { git: new Semaphore(16), renderers: new Semaphore(Math.max(4, availableParallelism())) };

export interface Run {
  cwd: string;
  /** All that the program sees of the environment. */
  env: Record<string, string | undefined>;
  seconds: number;
  /** Ends the program, and its reason is thrown. */
  signal?: AbortSignal;
  /** For a program whose exit code 1 is an answer, and no failure. */
  mayDecline?: boolean;
  /** Takes secrets out of the program's complaint. */
  redact: (text: string) => string;
}

/** The first of `names` that is on the PATH. */
export function findProgram(...names: string[]): string {
  const folders = (process.env.PATH ?? "").split(delimiter).filter(Boolean);
  const found = names.flatMap((name) => folders.map((folder) => resolve(folder, name))).find(isExecutable);
  if (!found) throw new FetchError(`This needs ${names.join(" or ")}, which is not on Driftgate's PATH. Install it.`);
  return found;
}

function isExecutable(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return true;
  } catch {
    return false;
  }
}

/** Waits for a turn, and gives what the program printed. Past a limit, it is ended together with whatever it started. */
export async function run(program: string, args: string[], options: Run): Promise<Buffer> {
  const turns = basename(program) === "git" ? TURNS.git : TURNS.renderers;
  await turns.acquire();
  try {
    return await runNow(program, args, options);
  } finally {
    turns.release();
  }
}

function runNow(program: string, args: string[], options: Run): Promise<Buffer> {
  const { cwd, env, seconds, signal, redact, mayDecline } = options;
  signal?.throwIfAborted();
  const name = basename(program);
  return new Promise((succeed, fail) => {
    const child = spawn(program, args, {
      cwd,
      env: env as NodeJS.ProcessEnv,
      detached: true,
      stdio: ["ignore", "pipe", "pipe"],
    });
    const printed: Buffer[] = [];
    let [size, complaint] = [0, ""];
    let stopped: Error | undefined;

    function stop(reason: Error): void {
      if (stopped) return;
      stopped = reason;
      try {
        if (child.pid !== undefined) process.kill(-child.pid, "SIGKILL");
      } catch {
        // It has just ended by itself.
      }
    }
    const abort = (): void => stop(signal?.reason as Error);
    const timer = setTimeout(
      () => stop(new FetchError(`${name} took longer than the limit of ${seconds} s.`)),
      seconds * 1000,
    );
    signal?.addEventListener("abort", abort);

    child.stdout.on("data", (chunk: Buffer) => {
      size += chunk.length;
      if (size > MAX_BYTES) stop(new FetchError(`${name} printed more than the limit of 128 MiB.`));
      else printed.push(chunk);
    });
    child.stderr.setEncoding("utf8").on("data", (text: string) => {
      if (complaint.length < MAX_COMPLAINT_BYTES) complaint += text;
    });
    child.on("error", ({ message }) => stop(new FetchError(`${name} could not be started: ${message}`)));
    child.on("close", (code) => {
      clearTimeout(timer);
      signal?.removeEventListener("abort", abort);
      if ((code === 0 || (code === 1 && mayDecline)) && !stopped) succeed(Buffer.concat(printed));
      else fail(stopped ?? new FetchError(`${name} failed: ${tidy(redact(complaint)) || "It gave no reason."}`));
    });
  });
}

/** Programs put warnings first and the cause last. */
function tidy(complaint: string): string {
  const text = complaint.replace(/[\s\p{Cc}]+/gu, " ").trim();
  return text.length > 1500 ? `…${text.slice(-1500)}` : text;
}

/** The folder is readable only by this user, and is removed afterwards. */
export async function inScratchFolder<Result>(work: (folder: string) => Promise<Result>): Promise<Result> {
  const folder = await realpath(await mkdtemp(join(tmpdir(), "driftgate-")));
  try {
    return await work(folder);
  } finally {
    await rm(folder, { recursive: true, force: true, maxRetries: 3 });
  }
}
