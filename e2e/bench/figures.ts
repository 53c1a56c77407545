import { readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";

/** The first row is the heading. */
export type Table = string[][];

export const count = (value: number) => Math.round(value).toLocaleString("en-US");
export const seconds = (ms: number) => `${(ms / 1000).toFixed(ms < 10_000 ? 2 : 1)} s`;
export const millis = (ms: number) => `${ms < 10 ? ms.toFixed(1) : count(ms)} ms`;
export const times = (ratio: number) => `${ratio.toFixed(1)}×`;
export const size = (bytes: number) =>
  bytes < 2 ** 20 ? `${count(bytes / 2 ** 10)} KiB` : `${count(bytes / 2 ** 20)} MiB`;

/** By nearest rank. */
export function percentile(values: number[], rank: number) {
  return values.toSorted((a, b) => a - b)[Math.ceil((values.length * rank) / 100) - 1];
}

export async function timed<Result>(work: () => Promise<Result>) {
  const start = performance.now();
  const result = await work();
  return { ms: performance.now() - start, result };
}

/** As the tests' `until`, but with the patience for a large fleet, and a chosen pause. */
export async function poll(pauseMs: number, isDone: () => unknown) {
  const deadline = Date.now() + 600_000;
  while (!(await isDone())) {
    if (Date.now() > deadline) throw new Error(`Gave up waiting for ${isDone}`);
    await sleep(pauseMs);
  }
}

/** A process's resident bytes, now and at their highest. This and `cpuOf` need Linux. */
export function memoryOf(pid: number) {
  const status = readFileSync(`/proc/${pid}/status`, "utf8");
  const bytes = (field: string) => parseInt(status.split(`${field}:`)[1]) * 1024;
  return { now: bytes("VmRSS"), peak: bytes("VmHWM") };
}

/** Milliseconds of processor time, used by a process itself and by those of its children that have ended. */
export function cpuOf(pid: number) {
  const fields = readFileSync(`/proc/${pid}/stat`, "utf8").split(") ").at(-1).split(" ");
  const [user, system, childUser, childSystem] = fields.slice(11, 15).map((ticks) => Number(ticks) * 10);
  return { own: user + system, children: childUser + childSystem };
}

export function markdownOf([heading, ...rows]: Table) {
  const widths = heading.map((_, column) => Math.max(3, ...[heading, ...rows].map((row) => row[column].length)));
  const line = (row: string[]) => `| ${row.map((cell, column) => cell.padEnd(widths[column])).join(" | ")} |`;
  return [heading, widths.map((width) => "-".repeat(width)), ...rows].map(line).join("\n");
}
