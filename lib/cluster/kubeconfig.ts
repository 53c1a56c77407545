import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import path from "node:path";
import { KubeConfig, type Cluster as Server, type User } from "@kubernetes/client-node";
import yaml from "js-yaml";
import { get, listAt, textAt, type Json } from "../manifest/json";

export type Target = { kubeconfig: string; context?: string | undefined } | { inCluster: true };

/** One context of a kubeconfig, with the settings that the library drops. */
export interface Access {
  name: string;
  namespace: string | undefined;
  server: Server;
  user: User;
  tokenFile: string | undefined;
  impersonation: Record<string, string[]>;
}

/** Throws, in words for the user, if the target names no usable cluster. */
export function accessTo(target: Target): Access {
  return "inCluster" in target ? accessFromPod() : accessFromFile(target.kubeconfig, target.context);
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
  return { ...access, name: "in-cluster", user: { name: user.name }, tokenFile, impersonation: {} };
}

function accessFromFile(file: string, context: string | undefined): Access {
  const config = new KubeConfig();
  let raw: Json;
  try {
    config.loadFromFile(file);
    raw = yaml.load(readFileSync(file, "utf8")) as Json;
  } catch (error) {
    throw new Error(`The kubeconfig ${file} cannot be read: ${whyUnreadable(error)}`);
  }
  if (context !== undefined) config.setCurrentContext(context);

  const access = currentOf(config, `The kubeconfig ${file}`);
  const user = get(
    listAt(raw, "users").find((entry) => textAt(entry, "name") === access.user.name),
    "user",
  );
  const besideFile = (name: string): string => path.resolve(path.dirname(file), name);
  const tokenFile = textAt(user, "tokenFile");
  const exec = access.user.exec as { command?: string } | undefined;
  if (exec?.command?.includes("/")) exec.command = besideFile(exec.command);

  const impersonation = {
    "Impersonate-Group": listAt(user, "as-groups").filter((group) => typeof group === "string"),
    "Impersonate-Uid": [get(user, "as-uid")].filter((uid) => typeof uid === "string"),
  };
  return { ...access, tokenFile: tokenFile && besideFile(tokenFile), impersonation };
}

function whyUnreadable(error: unknown): string {
  // A YAML error quotes the lines around it, which may hold a token.
  if (error instanceof yaml.YAMLException) return "it is not one valid YAML document.";
  return error instanceof TypeError || !(error instanceof Error) ? "it is not a kubeconfig." : error.message;
}

function currentOf(config: KubeConfig, subject: string): Omit<Access, "tokenFile" | "impersonation"> {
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
