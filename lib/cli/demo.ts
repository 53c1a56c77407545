import { join } from "node:path";
import { fileURLToPath } from "node:url";
import type { Logger } from "pino";
import type { Facade } from "../api/facade";
import { ADMIN } from "../auth/auth";
import { linkTo } from "../cluster/connect";
import type { ServerSettings } from "../config/schema";
import type { Router } from "../engine/routing/router";
import { GATE_LABEL } from "../gate/webhook-configuration";
import { listAt, textAt } from "../manifest/json";
import { parseJson, printJson } from "../manifest/json-text";
import { isApiError } from "../model/error";
import { sourceSettingsSchema } from "../model/records";
import { startControlPlane, type ControlPlane } from "../sandbox/control-plane";
import { openDemoFolder, type DemoFolder } from "../sandbox/demo-folder";
import { installDeployed } from "../sandbox/deployed";
import { installExamples, readExamples } from "../sandbox/examples";
import { BILLING, installMigration, readMigration } from "../sandbox/migration";
import { installOperators, OPERATOR_USERS, OPERATORS_GATE, startOperators } from "../sandbox/operators";
import type { Kubectl } from "../sandbox/programs";
import { KUBELET_USER, standInForKubelet } from "../sandbox/stand-in-kubelet";
import { startServer, type RunningServer } from "../server/server";
import { createLog } from "../upkeep/log";
import { announce, stopRequested } from "./terminal";

/** This file runs from its bundle in dist. */
const EXAMPLES = fileURLToPath(new URL("../lib/sandbox/examples", import.meta.url));

const COMMAND = fileURLToPath(new URL("../lib/cli/bin.js", import.meta.url));

/** These examples get sources of their own. At the first start, discovery would get to them sooner. */
const PUSHED_NAMESPACES = ["shop", "streaming", "telemetry", BILLING];

const BY = "driftgate demo";
const WEBHOOK_KIND = "validatingwebhookconfigurations";

export interface DemoOptions extends ServerSettings {
  reset?: boolean;
}

/** `driftgate demo`. Resolves once it has been told to stop, and has. */
export async function runDemo({ reset = false, ...settings }: DemoOptions): Promise<void> {
  const stopping = new AbortController();
  const { signal } = stopping;
  const stopped = stopRequested().then(() => {
    console.log("\nStopping");
    stopping.abort();
  });

  const folder = openDemoFolder(settings.dataDir, reset);
  const log = createLog(settings.logLevel);
  let plane: ControlPlane | undefined;
  let server: RunningServer | undefined;
  try {
    console.log(`Starting a local Kubernetes control plane, with its state in ${settings.dataDir}`);
    const [dir, users] = [folder.controlPlane, [...OPERATOR_USERS, KUBELET_USER]];
    plane = await startControlPlane({ dir, users, say: console.log, signal });
    const { kubectl, hasControllers } = plane;
    void standInForKubelet({ dir, hasControllers }, log, signal);
    await Promise.all([
      folder.once("install-examples", async () => {
        console.log("Installing the examples");
        await Promise.all([installExamples(EXAMPLES, kubectl), installOperators(EXAMPLES, kubectl)]);
      }),
      folder.once("install-deployed", () => installDeployed(EXAMPLES, kubectl)),
      folder.once("install-migration", () => installMigration(EXAMPLES, kubectl)),
    ]);
    signal.throwIfAborted();

    server = await startDashboard(settings, folder, plane, log);
    await reconnectGates(server.facade, kubectl);
    signal.throwIfAborted();
    startOperators(dir, log, signal);
    console.log(tourOf(plane));
    const signIn = new URL(server.signInUrl);
    signIn.search = "next=/overview";
    announce({ ...server, signInUrl: signIn.href });

    const crash = await Promise.race([stopped, plane.crashed]);
    if (crash) throw crash;
  } catch (error) {
    // A step that was interrupted has not failed.
    if (!signal.aborted) throw error;
  } finally {
    stopping.abort();
    await server?.stop();
    await plane?.stop();
    folder.release();
  }
}

function tourOf({ bin, kubeconfig }: ControlPlane): string {
  return `
A Helm release and a \`kubectl apply\` have been edited by hand. Driftgate finds both with no configuration, on the
Overview page or with:
  ${COMMAND} drift --kubeconfig ${kubeconfig}

The source "${BILLING}" has a release with a migration, to approve, watch and roll back.
No container runs: a stand-in for the kubelet reports that rollouts and Jobs have finished.

To change the cluster by hand, use ${join(bin, "kubectl")} with the same kubeconfig.
Ctrl-C stops everything. Starting with --reset brings back the examples as they were.
`;
}

function startDashboard(
  settings: ServerSettings,
  folder: DemoFolder,
  plane: ControlPlane,
  log: Logger,
): Promise<RunningServer> {
  console.log("Starting the dashboard");
  return startServer({
    ...settings,
    dataDir: folder.server,
    gatePort: 0,
    config: { ...settings.config, discover: { exclude: PUSHED_NAMESPACES, mode: "apply" } },
    log,
    clusters: [linkTo({ kubeconfig: plane.kubeconfig })],
    async load(engines) {
      await folder.once("push-examples", () => pushExamples(engines));
      await folder.once("push-migration", async () => {
        for (const manifests of await readMigration(EXAMPLES))
          await engines.put(BILLING, sourceSettingsSchema.parse({ type: "push" }), BY, manifests);
      });
    },
  });
}

async function pushExamples(engines: Router): Promise<void> {
  console.log("Planning the examples");
  for (const { name, rules, manifests } of await readExamples(EXAMPLES))
    await engines.put(name, sourceSettingsSchema.parse({ type: "push", rules }), BY, manifests);
  await engines.put(OPERATORS_GATE.name, sourceSettingsSchema.parse(OPERATORS_GATE.settings), BY);
}

/** The listener has another port at each start. This points the cluster's gates at it, and removes those that are gone. */
async function reconnectGates(facade: Facade, kubectl: Kubectl): Promise<void> {
  const installed = parseJson(await kubectl(["get", WEBHOOK_KIND, `--selector=${GATE_LABEL}`, "--output=json"]));
  for (const configuration of listAt(installed, "items")) {
    const source = textAt(configuration, "metadata", "labels", GATE_LABEL) ?? "";
    try {
      const manifest = await facade.getGateManifest({ caller: ADMIN, params: { name: source }, query: {} });
      await kubectl(["apply", "--filename=-"], printJson(manifest));
    } catch (error) {
      if (!isApiError(error) || error.problem.code === "unavailable") throw error;
      console.log(`Removing the webhook configuration of the gate ${source}: ${error.message}`);
      await kubectl(["delete", WEBHOOK_KIND, `--selector=${GATE_LABEL}=${source}`]);
    }
  }
}
