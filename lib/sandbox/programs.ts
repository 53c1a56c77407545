import { execFile, spawn } from "node:child_process";
import { closeSync, openSync, readFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";

export interface Daemon {
  /** Settles when the program ends, for whatever reason, with an error that quotes the end of its log. */
  ended: Promise<Error>;
  stop(): Promise<void>;
}

// The shell becomes the program, and leaves a reader on our pipe that kills their process group when the pipe closes.
// The kernel closes it however this process ends, so not even `kill -9` leaves the program behind.
const TETHER = 'exec 3<&0; (read -r _ <&3; kill -s KILL 0) & exec "$@" </dev/null 3<&-';

/** Runs a program that never outlives this process, in `dir` and logging there. It must tolerate being killed. */
export function startDaemon(program: string, args: string[], dir: string): Daemon {
  const name = basename(program);
  const logFile = join(dir, `${name}.log`);
  const log = openSync(logFile, "w");
  const child = spawn("/bin/sh", ["-c", TETHER, name, program, ...args], {
    cwd: dir,
    detached: true,
    stdio: ["pipe", log, log],
  });
  closeSync(log);

  const ended = new Promise<Error>((resolve) => {
    child.once("error", resolve);
    child.once("exit", (code, signal) => {
      resolve(
        new Error(`${name} ended with ${signal ?? `code ${String(code)}`}. From ${logFile}:\n${tailOf(logFile)}`),
      );
    });
  });
  return {
    ended,
    async stop() {
      child.stdin?.destroy();
      await ended;
    },
  };
}

function tailOf(file: string): string {
  try {
    return readFileSync(file, "utf8").trimEnd().split("\n").slice(-8).join("\n");
  } catch (error) {
    return (error as Error).message;
  }
}

interface RunOptions {
  input?: string;
  env?: NodeJS.ProcessEnv;
  signal?: AbortSignal;
}

/** Runs a program to its end and gives what it printed. A failure quotes the program's own complaint. */
export function runProgram(program: string, args: string[], { input, ...options }: RunOptions = {}): Promise<string> {
  return new Promise((resolve, reject) => {
    const child = execFile(program, args, { ...options, maxBuffer: Infinity }, (cause, stdout, stderr) => {
      if (cause) reject(new Error(`${basename(program)} failed: ${stderr.trim() || cause.message}`, { cause }));
      else resolve(stdout);
    });
    // A program that fails early never reads its input; its exit status tells the story.
    child.stdin?.on("error", () => undefined).end(input);
  });
}

/** Runs kubectl with `input` on its standard input, and gives what it printed. */
export type Kubectl = (args: string[], input?: string) => Promise<string>;

/** A kubectl that reads nothing of the user's: not their kubeconfig, their cache or their preferences. */
export function kubectlOn(program: string, kubeconfig: string): Kubectl {
  const env = {
    ...process.env,
    KUBECONFIG: kubeconfig,
    KUBECACHEDIR: join(dirname(kubeconfig), "cache"),
    KUBERC: "off",
  };
  return (args, input) => runProgram(program, [`--kubeconfig=${kubeconfig}`, ...args], { input, env });
}
