import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { KubeConfig, type Cluster as Server } from "@kubernetes/client-node";
import { textAt, type Json } from "../manifest/json";
import { listOf } from "../plan/wording";
import { mergeKubeconfigs, ownKubeconfigs, type FullUser } from "./kubeconfig-files";
import { proxyFromEnvironment } from "./proxy";

/** What is left out is chosen as kubectl does: KUBECONFIG or ~/.kube/config, at its current context. */
export interface Target {
  /** The context's name, unless given. */
  name?: string | undefined;
  kubeconfig?: string | undefined;
  context?: string | undefined;
  inCluster?: boolean | undefined;
}

/** One context of a kubeconfig. */
export interface Access {
  name: string;
  namespace: string | undefined;
  server: Server;
  user: FullUser;
  mayWrite?: () => boolean;
  /** The context's user as its files give it now, unless they cannot be read or name another server. */
  currentUser?: () => FullUser | undefined;
}

/** Throws, in words for the user, if the target names no usable cluster. */
export function accessTo(target: Target, env: NodeJS.ProcessEnv = process.env): Access {
  const access = target.inCluster ? accessFromPod() : accessFromFiles(target, env);
  const name = target.name ?? access.name;
  const proxyUrl = [access.server.proxyUrl, proxyFromEnvironment(new URL(access.server.server), env)].find(Boolean);
  if (proxyUrl !== undefined && !(/^(https?|socks5):\/\//.test(proxyUrl) && URL.canParse(proxyUrl))) {
    // The URL may hold a password.
    throw new Error(`The proxy for the cluster "${name}" is not an http, https or socks5 URL.`);
  }
  function currentUser(): FullUser | undefined {
    try {
      const now = accessFromFiles({ ...target, context: access.name }, env);
      return now.server.server === access.server.server ? now.user : undefined;
    } catch {
      // The 401 that led here is still reported, and the next one leads here again.
      return undefined;
    }
  }
  return { ...access, name, server: { ...access.server, proxyUrl }, ...(!target.inCluster && { currentUser }) };
}

/** The server's host, path and certificate authority. The port is left out, since a tunnel's or the demo's may move. */
export function fingerprintOf({ server }: Access): string {
  const { hostname, pathname } = new URL(server.server);
  const authority = server.caFile ? readFileSync(server.caFile) : Buffer.from(server.caData ?? "", "base64");
  return createHash("sha256").update(`${hostname}${pathname}\n`).update(authority).digest("hex");
}

function accessFromPod(): Access {
  if (!process.env.KUBERNETES_SERVICE_HOST) {
    throw new Error("This process is not in a Pod: KUBERNETES_SERVICE_HOST is not set. Name a kubeconfig instead.");
  }
  const config = new KubeConfig();
  config.loadFromCluster();
  const { user, ...access } = currentOf(config, "The Pod's configuration");
  const tokenFile = textAt(user.authProvider as Json, "config", "tokenFile");
  return { ...access, name: "in-cluster", user: { name: user.name, tokenFile } };
}

function accessFromFiles({ kubeconfig, context }: Target, env: NodeJS.ProcessEnv): Access {
  const files = kubeconfig === undefined ? ownKubeconfigs(env) : [kubeconfig];
  const config = mergeKubeconfigs(files);
  if (context !== undefined) config.setCurrentContext(context);
  return currentOf(config, `The kubeconfig ${files.length > 1 ? "made of " : ""}${listOf(files)}`);
}

function currentOf(config: KubeConfig, subject: string): Access {
  const name = config.getCurrentContext();
  const context = config.getContextObject(name);
  if (!context) {
    const known = config.getContexts().map((each) => each.name);
    throw new Error(
      `${subject} has no ${name ? `context "${name}"` : "current context"}. It has: ${known.join(", ") || "none"}.`,
    );
  }
  const server = config.getCurrentCluster();
  if (!server) throw new Error(`${subject} has no cluster "${context.cluster}", which its context "${name}" names.`);
  if (!/^https?:\/\//.test(server.server) || !URL.canParse(server.server)) {
    throw new Error(`${subject} gives the cluster "${server.name}" a server that is not an http or https URL.`);
  }
  const user = config.getCurrentUser();
  if (!user && context.user)
    throw new Error(`${subject} has no user "${context.user}", which its context "${name}" names.`);
  return { name, namespace: context.namespace?.trim() || undefined, server, user: user ?? { name: "anonymous" } };
}
