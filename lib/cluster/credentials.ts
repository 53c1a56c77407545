import { hash } from "node:crypto";
import { readFile } from "node:fs/promises";
import type { OutgoingHttpHeaders } from "node:http";
import type { RequestOptions } from "node:https";
import { checkServerIdentity, createSecureContext, type SecureContext } from "node:tls";
import { urlToHttpOptions } from "node:url";
import type { User } from "@kubernetes/client-node";
import { KubeConfig } from "@kubernetes/client-node/dist/config.js";
import { runPlugin, type PluginLogin } from "./exec-plugin";
import type { Access } from "./kubeconfig";

type Options = Omit<RequestOptions, "headers"> & { headers: OutgoingHttpHeaders };

export interface Credential extends Pick<Options, "headers" | "agent"> {
  /** For each request. */
  options: Pick<Options, "auth" | "servername" | "rejectUnauthorized" | "sessionIdContext" | "checkServerIdentity"> & {
    secureContext: SecureContext;
  };
}

/** Token and certificate files rotate, so they are read again this often. */
const REUSE_MS = 60_000;
/** A credential that fails is not fetched again sooner, or every waiting request would run the plugin. */
const RETRY_MS = 1_000;
const PROVIDER_TIMEOUT_MS = 60_000;
/** Spare connections are closed before a load balancer would drop them unannounced. */
export const SPARE_CONNECTION_MS = 30_000;

/** TLS settings and headers for requests. Concurrent callers share one read of the files and one run of a plugin. */
export class Credentials {
  private login: PluginLogin | undefined;
  private latest: { credential: Promise<Credential>; fetchedAt: number; expiresAt: number } | undefined;

  constructor(
    private access: Access,
    private readonly closed: AbortSignal,
  ) {}

  get(): Promise<Credential> {
    if (this.latest && Date.now() < this.latest.expiresAt) return this.latest.credential;
    const latest = { credential: this.fetch(), fetchedAt: Infinity, expiresAt: Infinity };
    const keepFor = (ms: number) => (): void => {
      latest.fetchedAt = Date.now();
      latest.expiresAt = latest.fetchedAt + ms;
    };
    latest.credential.then(keepFor(REUSE_MS), keepFor(RETRY_MS));
    this.latest = latest;
    return latest.credential;
  }

  /** After a 401. */
  discard(): void {
    if (!this.latest || Date.now() - this.latest.fetchedAt < RETRY_MS) return;
    this.latest = undefined;
    const { user, currentUser } = this.access;
    // A new login may have been written to the kubeconfig. Whom the connection acts as stays the same.
    const { impersonateUser, impersonation } = user;
    this.access = { ...this.access, user: { ...(currentUser?.() ?? user), impersonateUser, impersonation } };
    this.login = undefined;
  }

  /** With its plugin's answer in place of the plugin. */
  private async signedInUser(): Promise<User> {
    const { user } = this.access;
    if (!user.exec || !maySendCredentials(this.access)) return user;
    if (!this.login || !(this.login.expiresAt > Date.now())) this.login = await runPlugin(this.access, this.closed);
    return { ...user, ...this.login, exec: undefined };
  }

  private async fetch(): Promise<Credential> {
    const { user } = this.access;
    const { tokenFile, impersonation } = user;
    const credential: Options = { headers: { ...impersonation }, timeout: SPARE_CONNECTION_MS };
    try {
      const config = configOf(this.access, await this.signedInUser());
      await new Promise((resolve, reject) => {
        AbortSignal.timeout(PROVIDER_TIMEOUT_MS).addEventListener("abort", reject);
        config.applyToHTTPSOptions(credential).then(resolve, reject);
      });
      if (tokenFile && maySendCredentials(this.access)) {
        credential.headers.Authorization = `Bearer ${await readFile(tokenFile, "utf8")}`;
      }
    } catch (error) {
      // Only the system's own messages are safe to repeat: a plugin's output may hold the token.
      const advice = this.access.attended ? "" : " Run kubectl with the same context to see why.";
      const reason =
        error instanceof Error && "syscall" in error
          ? error.message
          : `its credential plugin gave no answer that can be used.${advice}`;
      throw new Error(`no credentials for the user "${user.name}": ${reason}`);
    }
    // The agent is used only with a proxy, where the library's would open a new tunnel for each request.
    if (credential.agent) Object.assign(credential.agent, { keepAlive: true });
    const { Authorization } = credential.headers;
    if (typeof Authorization === "string") credential.headers.Authorization = Authorization.trim();
    return { headers: credential.headers, agent: credential.agent, options: requestOptionsOf(credential, this.access) };
  }
}

/**
 * Given the certificates themselves, Node would parse them for each connection, and copy them into a pool's name twice
 * for each request. Their hash is part of that name too, so a new certificate still gets new connections.
 */
function requestOptionsOf(options: Options, { server }: Access): Credential["options"] {
  const { auth, servername, rejectUnauthorized, ca, cert, key } = options;
  const name = servername ?? urlToHttpOptions(new URL(server.server)).hostname ?? "";
  return {
    // Like kubectl, this trusts an intermediate authority without its root.
    secureContext: createSecureContext({ ...options, allowPartialTrustChain: true }),
    sessionIdContext: hash("sha256", JSON.stringify([ca, cert, key]), "base64").slice(0, 32),
    ...(auth && { auth }),
    ...(servername && { servername }),
    ...(rejectUnauthorized === false && { rejectUnauthorized }),
    // The SOCKS agent leaves out a server's IP address, and Node would then look for "localhost" in its certificate.
    ...(server.proxyUrl?.startsWith("socks") && {
      checkServerIdentity: (_, certificate) => checkServerIdentity(name, certificate),
    }),
  };
}

/** Plain HTTP, as `kubectl proxy` serves, gets no credentials unless the cluster is marked insecure. */
function maySendCredentials({ server }: Access): boolean {
  return server.server.startsWith("https:") || server.skipTLSVerify;
}

function configOf(access: Access, user: User): KubeConfig {
  const { server } = access;
  const config = new KubeConfig();
  if (maySendCredentials(access)) config.loadFromClusterAndUser(server, user);
  else config.loadFromClusterAndUser({ ...server, skipTLSVerify: true }, { name: user.name });
  return config;
}
