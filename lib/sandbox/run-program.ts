import { execFile } from "node:child_process";
import { basename } from "node:path";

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
