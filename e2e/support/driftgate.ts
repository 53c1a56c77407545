import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { freePort } from "../../lib/sandbox/control-plane";
import { kubeconfigOf } from "../../lib/sandbox/credentials";
import { adminClient } from "./admin";
import { apiClient } from "./api-client";
import { databaseEnv } from "./database";
import { removeFolder, temporaryFolder } from "./temporary-folder";
import { until } from "./until";

const BIN = fileURLToPath(new URL("../../lib/cli/bin.js", import.meta.url));

interface LaunchOptions {
  args?: string[];
  env?: Record<string, string>;
  /** Kept after `stop`. Without it, a temporary one is made and removed. */
  dataDir?: string;
  /** An installed copy of the command, in place of the checkout's. */
  bin?: string;
  /** Both are new unless given, as to come back at the same address. */
  port?: number;
  token?: string;
}

/** The built command, as a process. `exited` gives its exit code, or the signal that ended it. */
export function spawnDriftgate(args: string[], env: Record<string, string> = {}, bin = BIN) {
  const child = spawn(process.execPath, [bin, ...args], { env: { ...process.env, ...env } });
  const kill = () => child.kill("SIGKILL");
  process.once("exit", kill);
  let output = "";
  for (const stream of [child.stdout, child.stderr]) stream.setEncoding("utf8").on("data", (text) => (output += text));
  const exited = once(child, "close").then(([code, signal]) => {
    process.off("exit", kill);
    return code ?? signal;
  });
  return { child, exited, output: () => output };
}

async function launch(command: string[], { args = [], env, dataDir: kept, bin, ...given }: LaunchOptions) {
  const dataDir = kept ?? temporaryFolder();
  const [port, token] = [given.port ?? (await freePort()), given.token ?? randomUUID()];
  const url = `http://127.0.0.1:${port}`;
  const flags = ["--port", String(port), "--data-dir", dataDir, ...args];
  const running = spawnDriftgate(
    [...command, ...flags],
    { DRIFTGATE_ADMIN_TOKEN: token, ...(await databaseEnv(dataDir)), ...env },
    bin,
  );

  async function stop(signal: NodeJS.Signals = "SIGTERM") {
    running.child.kill(signal);
    const status = await running.exited;
    if (!kept) removeFolder(dataDir);
    return status;
  }

  try {
    await until("Driftgate to be ready", async () => {
      if ((running.child.exitCode ?? running.child.signalCode) !== null) throw new Error("Driftgate ended");
      return running.output().includes("/sign-in") && (await fetch(`${url}/readyz`).catch(() => null))?.ok;
    });
  } catch (cause) {
    await stop("SIGKILL");
    throw new Error(`${cause.message}. It printed:\n${running.output()}`, { cause });
  }
  return {
    ...running,
    url,
    token,
    signInUrl: `${url}/sign-in#token=${token}`,
    dataDir,
    api: apiClient(url, token),
    stop,
  };
}

/** `driftgate serve` from the last `npm run build`, once it is ready. */
export function startServe({ kubeconfig, ...options }: LaunchOptions & { kubeconfig?: string }) {
  return launch(kubeconfig ? ["serve", "--kubeconfig", kubeconfig] : ["serve"], options);
}

/** `driftgate serve --config`, given the file's text or its value. */
export async function startConfigured(config: string | object, options: LaunchOptions = {}) {
  const dir = temporaryFolder();
  const file = join(dir, "driftgate.yaml");
  writeFileSync(file, typeof config === "string" ? config : JSON.stringify(config));
  return launch(["serve", "--config", file], options).finally(() => removeFolder(dir));
}

/** `driftgate demo` from the last `npm run build`, once its examples are planned, with an admin client for its cluster. */
export async function startDemo(options: LaunchOptions = {}) {
  const demo = await launch(["demo"], options);
  const kubeconfig = kubeconfigOf(join(demo.dataDir, "control-plane"), "admin");
  return { ...demo, kubeconfig, admin: adminClient(kubeconfig) };
}
