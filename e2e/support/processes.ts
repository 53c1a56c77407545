import { execFileSync } from "node:child_process";

/** The running processes whose command line names `dir`. Each test has a folder of its own, so these are its own. */
export function processesIn(dir: string): { pid: number; command: string }[] {
  return execFileSync("ps", ["-A", "-ww", "-o", "pid=,args="], { encoding: "utf8" })
    .split("\n")
    .filter((line) => line.includes(dir))
    .map((line) => ({ pid: parseInt(line), command: line.replace(/^\s*\d+ /, "") }));
}
