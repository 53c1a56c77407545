import { createHash } from "node:crypto";
import { existsSync, readFileSync } from "node:fs";
import { BlockList, isIP } from "node:net";
import { homedir } from "node:os";
import { delimiter, dirname, join, resolve } from "node:path";
import type { Cluster as Server, User } from "@kubernetes/client-node";
import { KubeConfig } from "@kubernetes/client-node/dist/config.js";
import yaml from "js-yaml";
import { entriesAt, get, listAt, textAt, type Json } from "../manifest/json";
import { decodeText } from "../manifest/parse";
import { listOf } from "../text/wording";

/** What is left out is chosen as kubectl does: KUBECONFIG or ~/.kube/config at its current context, else the Pod. */
export interface Target {
  /** The context's name, unless given. */
  name?: string | undefined;
  kubeconfig?: string | undefined;
  context?: string | undefined;
  inCluster?: boolean | undefined;
  /** Each part that is given replaces what the kubeconfig impersonates. */
  as?: { user?: string | undefined; groups?: string[] | undefined; uid?: string | undefined };
  /** Someone is at the terminal, to read what a credential plugin says. */
  attended?: boolean;
}

/** One context of a kubeconfig. */
export interface Access extends Pick<Target, "attended"> {
  name: string;
  namespace: string | undefined;
  server: Server;
  user: FullUser;
  mayWrite?: () => boolean;
  /** The context's user as its files give it now, unless they cannot be read or name another server. */
  currentUser?: () => FullUser | undefined;
}

/** With the settings that the library drops. */
interface FullUser extends User {
  tokenFile?: string | undefined;
  /** Headers, beside the `Impersonate-User` that the library sends. */
  impersonation?: Record<string, string[]>;
}

const LOOPBACK = ["127.0.0.0/8", "::1"];

/** Throws, in words for the user, if the target names no usable cluster. */
export function accessTo(target: Target, env: NodeJS.ProcessEnv = process.env): Access {
  const inCluster = target.inCluster ?? hasOnlyPod(target, env);
  const access = inCluster ? accessFromPod() : accessFromFiles(target, env);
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
  return {
    ...access,
    name,
    server: { ...access.server, proxyUrl },
    user: impersonating(access.user, target.as),
    ...(target.attended && { attended: true }),
    ...(!inCluster && { currentUser }),
  };
}

function hasOnlyPod({ kubeconfig, context }: Target, env: NodeJS.ProcessEnv): boolean {
  const isNamed = kubeconfig !== undefined || context !== undefined;
  return !isNamed && Boolean(env.KUBERNETES_SERVICE_HOST) && !ownKubeconfigs(env).some((file) => existsSync(file));
}

function impersonating(own: FullUser, { user = own.impersonateUser, groups, uid }: Target["as"] = {}): FullUser {
  if (user === undefined) {
    if (groups ?? uid) throw new Error("A group or uid can be impersonated only together with a user. Add --as.");
    return own;
  }
  const given = { ...(groups && { "Impersonate-Group": groups }), ...(uid && { "Impersonate-Uid": [uid] }) };
  return { ...own, impersonateUser: user, impersonation: { ...own.impersonation, ...given } };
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

/** The files that kubectl reads when it is given none. Of a list, it passes over those that do not exist. */
function ownKubeconfigs(env: NodeJS.ProcessEnv): string[] {
  const listed = env.KUBECONFIG?.split(delimiter).filter(Boolean) ?? [];
  if (listed.length === 0) return [join(homedir(), ".kube", "config")];
  return listed.some((file) => existsSync(file)) ? listed.filter((file) => existsSync(file)) : listed;
}

/** As in kubectl, the first file to give a name or a current context wins, and paths start from their own file. */
function mergeKubeconfigs(files: readonly string[]): KubeConfig {
  const configs = files.map(readKubeconfig);
  const merged = new KubeConfig();
  merged.loadFromOptions({
    clusters: firstOfEachName(configs.flatMap(({ clusters }) => clusters)),
    users: firstOfEachName(configs.flatMap(({ users }) => users)),
    contexts: firstOfEachName(configs.flatMap(({ contexts }) => contexts)),
    currentContext: configs.map(({ currentContext }) => currentContext).find(Boolean) ?? "",
  });
  return merged;
}

function firstOfEachName<Item extends { name: string }>(items: Item[]): Item[] {
  return items.filter((item) => items.find(({ name }) => name === item.name) === item);
}

function readKubeconfig(file: string): KubeConfig {
  const config = new KubeConfig();
  const folder = dirname(resolve(file));
  try {
    // An empty file is a kubeconfig with nothing in it.
    const raw = (yaml.load(decodeText(readFileSync(file), file)) ?? {}) as Json;
    // An entry that is incomplete matters only to a context that uses it.
    config.loadFromString(JSON.stringify(raw), { onInvalidEntry: "filter" });
    config.makePathsAbsolute(folder);
    const entries = listAt(raw, "users");
    config.users = config.users.map((user) => {
      const entry = entries.find((each) => textAt(each, "name") === user.name);
      return completed(user, get(entry, "user"), folder);
    });
    return config;
  } catch (error) {
    throw new Error(`The kubeconfig ${file} cannot be read: ${whyUnreadable(error)}`);
  }
}

function completed(user: User, raw: Json | undefined, folder: string): FullUser {
  const tokenFile = textAt(raw, "tokenFile");
  const exec = user.exec as { command?: string } | undefined;
  if (exec?.command?.includes("/")) exec.command = resolve(folder, exec.command);

  const texts = (values: (Json | undefined)[]): string[] => values.filter((value) => typeof value === "string");
  const impersonation: Record<string, string[]> = {
    "Impersonate-Group": texts(listAt(raw, "as-groups")),
    "Impersonate-Uid": texts([get(raw, "as-uid")]).filter(Boolean),
  };
  for (const [key, values] of entriesAt(raw, "as-user-extra")) {
    impersonation[`Impersonate-Extra-${encodeURIComponent(key)}`] = texts(listAt(values));
  }
  return { ...user, tokenFile: tokenFile && resolve(folder, tokenFile), impersonation };
}

function whyUnreadable(error: unknown): string {
  // A YAML error quotes the lines around it, which may hold a token.
  if (error instanceof yaml.YAMLException) return "it is not one valid YAML document.";
  return error instanceof TypeError || !(error instanceof Error) ? "it is not a kubeconfig." : error.message;
}

/** The proxy that the environment gives for a server, by kubectl's rules: those of Go, which never proxies loopback. */
export function proxyFromEnvironment(server: URL, env: NodeJS.ProcessEnv): string | undefined {
  const variable = (name: string): string => [env[name], env[name.toLowerCase()]].find(Boolean) ?? "";
  const secure = server.protocol === "https:";
  const proxy = variable(secure ? "HTTPS_PROXY" : "HTTP_PROXY");
  const host = withoutBrackets(server.hostname);
  const port = server.port || (secure ? "443" : "80");
  const exceptions = [...LOOPBACK, ...variable("NO_PROXY").toLowerCase().split(",")];
  if (!proxy || host === "localhost" || exceptions.some((entry) => covers(entry.trim(), host, port))) return undefined;
  return proxy.includes("://") ? proxy : `http://${proxy}`;
}

/** An entry is `*`, a network, or an address or domain with an optional port. `.a.b` covers only names under `a.b`. */
function covers(entry: string, host: string, port: string): boolean {
  if (entry === "*") return true;
  const [, bracketed = entry, onlyPort = port] = /^(\[.*\]|[^:]*):(\d+)$/.exec(entry) ?? [];
  const [name = "", bits] = withoutBrackets(bracketed).split("/");
  if (name === "" || onlyPort !== port) return false;
  if (isIP(name) || isIP(host)) return isInNetwork(host, name, bits);
  const domain = name.replace(/^\*\./, ".");
  return domain.startsWith(".") ? host.endsWith(domain) : host === domain || host.endsWith(`.${domain}`);
}

function isInNetwork(host: string, address: string, bits: string | undefined): boolean {
  const [family, longest] = isIP(address) === 6 ? (["ipv6", 128] as const) : (["ipv4", 32] as const);
  const length = bits ?? String(longest);
  if (isIP(host) !== isIP(address) || !/^\d+$/.test(length) || Number(length) > longest) return false;
  const network = new BlockList();
  network.addSubnet(address, Number(length), family);
  return network.check(host, family);
}

function withoutBrackets(host: string): string {
  return host.replace(/^\[(.*)\]$/, "$1");
}
