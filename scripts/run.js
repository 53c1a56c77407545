import { spawn } from "node:child_process";
import { once } from "node:events";
import { constants } from "node:os";
import { fileURLToPath } from "node:url";

export const ROOT = fileURLToPath(new URL("..", import.meta.url));

/** @type {NodeJS.Signals[]} */
const STOP_SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"];

/**
 * Runs a command in the checkout, and tells whether it succeeded. A signal to stop goes to the command and to all that
 * it started, and then ends this process.
 * @param {string[]} command
 * @param {Record<string, string>} [env]
 * @returns {Promise<boolean>}
 */
export async function run([program = "", ...args], env = {}) {
  const child = spawn(program, args, {
    cwd: ROOT,
    env: { ...process.env, ...env },
    stdio: ["ignore", "inherit", "inherit"],
    detached: true,
  });
  /** @type {NodeJS.Signals | undefined} */
  let stoppedBy;
  /** @param {NodeJS.Signals} signal */
  const forward = (signal) => {
    // Under npm one Ctrl-C arrives twice, and a second one makes many tools skip their cleaning up.
    if (child.pid && !stoppedBy) process.kill(-child.pid, signal);
    stoppedBy ??= signal;
  };
  for (const signal of STOP_SIGNALS) process.on(signal, forward);
  const [code] = await once(child, "exit");
  for (const signal of STOP_SIGNALS) process.off(signal, forward);
  if (stoppedBy) process.exit(128 + constants.signals[stoppedBy]);
  return code === 0;
}

/**
 * @param {string} message
 * @returns {never}
 */
export function fail(message) {
  console.error(message);
  process.exit(1);
}
