import { randomInt } from "node:crypto";
import { once } from "node:events";
import { chmodSync, existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { get } from "node:https";
import { createServer, type AddressInfo } from "node:net";
import { join, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { lockFolder } from "../store/db/data-folder";
import { findBinaries } from "./binaries";
import { ADMIN, certificateOf, kubeconfigOf, writeCredentials, type User } from "./credentials";
import { kubectlOn, startDaemon, type Daemon, type Kubectl } from "./programs";

export interface ControlPlaneOptions {
  /** Holds all state. Starting on it again brings back the same cluster, on the same port if that is free. */
  dir: string;
  /** Users beside the admin. `kubeconfigOf` names the kubeconfig of each. */
  users?: User[];
  /** A file that gets a line for each request by anyone but the API server itself. */
  auditLog?: string;
  /** False leaves out the controller manager, so that objects change only when a client writes them. */
  controllers?: boolean;
  /** Told when the binaries must be installed first. */
  say?: (line: string) => void;
  /** Gives up a start that is under way. */
  signal?: AbortSignal;
}

export interface ControlPlane {
  url: string;
  /** The admin's kubeconfig file. */
  kubeconfig: string;
  kubectl: Kubectl;
  /** The folder of programs in use. */
  bin: string;
  /** Whether the controller manager runs. */
  hasControllers: boolean;
  /** Settles if one of the programs ends before `stop` is called. */
  crashed: Promise<Error>;
  stop: () => Promise<void>;
}

// There are no nodes, so the controllers for nodes and volumes would have nothing to do.
const CONTROLLERS = [
  ...["garbagecollector", "namespace", "serviceaccount", "clusterrole-aggregation", "pvc-protection", "pv-protection"],
  ...["deployment", "replicaset", "statefulset", "daemonset", "job"],
];

// etcd asks nobody who they are, so it has no port: only sockets in the folder, which no other user may enter. Their
// names are relative, since a socket's path may have only about 100 bytes, and etcd wants them to look like `host:port`.
const ETCD_CLIENTS = "etcd-clients:0";
const ETCD_PEERS = "etcd-peers:0";

/** Real etcd, and kube-apiserver on loopback, with kube-controller-manager if the binaries include it. */
export async function startControlPlane(options: ControlPlaneOptions): Promise<ControlPlane> {
  const { users = [], auditLog, controllers = true, say = () => undefined, signal } = options;
  const dir = resolve(options.dir);
  const unlock = lockFolder(dir);
  const daemons: Daemon[] = [];
  const crash = new AbortController();
  const crashed = new Promise<Error>((settle) => (crash.signal.onabort = () => settle(crash.signal.reason as Error)));
  let stopping: Promise<void> | undefined;
  const stop = (): Promise<void> => (stopping ??= Promise.all(daemons.map((daemon) => daemon.stop())).then(unlock));

  try {
    chmodSync(dir, 0o700);
    const bin = await findBinaries({ env: process.env, say, signal });
    const start = (name: string, flags: string[]): void => {
      const daemon = startDaemon(resolve(bin, name), flags, dir);
      daemons.push(daemon);
      void daemon.ended.then((error) => stopping ?? crash.abort(error));
    };

    const port = await rememberedPort(dir);
    const url = `https://127.0.0.1:${port}`;
    const { adminToken, flags } = writeCredentials(dir, url, users);
    for (const socket of [ETCD_CLIENTS, ETCD_PEERS]) rmSync(join(dir, socket), { force: true });
    start("etcd", etcdFlags(dir));
    start("kube-apiserver", [...apiServerFlags(port), ...flags, ...(auditLog ? auditFlags(dir, auditLog) : [])]);
    const givenUp = AbortSignal.any(signal ? [signal, crash.signal] : [crash.signal]);
    await untilReady({ url, certificate: certificateOf(dir), token: adminToken }, givenUp);

    const kubeconfig = kubeconfigOf(dir, ADMIN.name);
    const hasControllers = controllers && existsSync(join(bin, "kube-controller-manager"));
    if (hasControllers) {
      start("kube-controller-manager", [
        `--kubeconfig=${kubeconfig}`,
        `--controllers=${CONTROLLERS.join(",")}`,
        // Each controller is then a user of its own, as in real clusters.
        "--use-service-account-credentials",
        "--leader-elect=false",
        "--secure-port=0",
      ]);
    }
    const kubectl = kubectlOn(join(bin, "kubectl"), kubeconfig);
    return { url, kubeconfig, kubectl, bin, hasControllers, crashed, stop };
  } catch (error) {
    await stop();
    throw error;
  }
}

async function rememberedPort(dir: string): Promise<number> {
  const file = join(dir, "port");
  const port = await freePort(existsSync(file) ? Number(readFileSync(file, "utf8")) : 0);
  writeFileSync(file, String(port));
  return port;
}

function etcdFlags(dir: string): string[] {
  return [
    `--data-dir=${join(dir, "etcd")}`,
    `--listen-client-urls=unix://${ETCD_CLIENTS}`,
    `--advertise-client-urls=unix://${ETCD_CLIENTS}`,
    `--listen-peer-urls=unix://${ETCD_PEERS}`,
    "--enable-grpc-gateway=false",
  ];
}

function apiServerFlags(port: number): string[] {
  return [
    `--etcd-servers=unix://${ETCD_CLIENTS}`,
    `--secure-port=${port}`,
    "--bind-address=127.0.0.1",
    "--advertise-address=127.0.0.1",
    // Endpoints may not hold a loopback address, so the server cannot publish its own.
    "--endpoint-reconciler-type=none",
    // Without this, a webhook that names a Service makes the server dial a cluster IP, on the user's real network.
    "--enable-aggregator-routing",
    "--service-cluster-ip-range=10.96.0.0/16",
    "--allow-privileged",
  ];
}

function auditFlags(dir: string, log: string): string[] {
  const policyFile = join(dir, "audit-policy.json");
  const rules = [
    { level: "None", users: ["system:apiserver"] },
    // A delete may ask for a dry run in its body.
    { level: "Request", verbs: ["delete"] },
    // Only its body tells a patch that hands fields back from one that changes a value.
    { level: "Request", verbs: ["patch"] },
    { level: "Metadata" },
  ];
  writeFileSync(
    policyFile,
    JSON.stringify({ apiVersion: "audit.k8s.io/v1", kind: "Policy", omitStages: ["RequestReceived"], rules }),
  );
  // A rotated log would lose its readers the earlier lines.
  return [`--audit-policy-file=${policyFile}`, `--audit-log-path=${resolve(log)}`, "--audit-log-maxsize=10000"];
}

/** Listens on the port for a moment, and gives its number: any free one for 0. Fails as `listen` does. */
const PORT_TRIES = 20;

async function tryPort(port: number, host = "127.0.0.1"): Promise<number> {
  const server = createServer().listen(port, host);
  await once(server, "listening");
  const bound = (server.address() as AddressInfo).port;
  await once(server.close(), "close");
  return bound;
}

/**
 * A free port on loopback: the preferred one if it can be had. Any other lies below those that the system hands out, so
 * that no connection takes it before its server listens.
 */
export async function freePort(preferred?: number): Promise<number> {
  for (let tries = 1, port = preferred; ; tries++, port = undefined) {
    try {
      return await tryPort(port || randomInt(10_000, 32_768));
    } catch (error) {
      if (tries === PORT_TRIES) throw error;
    }
  }
}

interface ApiServer {
  url: string;
  certificate: string;
  token: string;
}

const PATIENCE_MS = 120_000;

/** Waits until the API server says that it is ready, and has made the default namespace. */
async function untilReady(server: ApiServer, signal: AbortSignal): Promise<void> {
  const deadline = Date.now() + PATIENCE_MS;
  for (;;) {
    signal.throwIfAborted();
    try {
      await expectOk(server, "/readyz");
      await expectOk(server, "/api/v1/namespaces/default");
      return;
    } catch (cause) {
      if (Date.now() > deadline) {
        throw new Error(`kube-apiserver was not ready in ${PATIENCE_MS / 1000} s: ${(cause as Error).message}`, {
          cause,
        });
      }
    }
    await sleep(100);
  }
}

async function expectOk({ url, certificate, token }: ApiServer, path: string): Promise<void> {
  const ca = await readFile(certificate);
  const options = {
    ca,
    agent: false,
    headers: { authorization: `Bearer ${token}` },
    signal: AbortSignal.timeout(2000),
  };
  const status = await new Promise<number | undefined>((resolve, reject) => {
    get(url + path, options, (response) => resolve(response.resume().statusCode)).on("error", reject);
  });
  if (status !== 200) throw new Error(`${path} answers ${String(status)}`);
}
