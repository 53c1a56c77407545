import { spawn } from "node:child_process";
import { closeSync, openSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";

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
