import { createHash } from "node:crypto";
import { fetch, ProxyAgent, type Headers, type Response } from "undici";
import { proxyFromEnvironment } from "../../cluster/kubeconfig";
import { MIB } from "../../manifest/limits/limits";
import { RemoteError } from "../render/remotes";
import { shown, withoutLogin, type Permit } from "./permit";

const SECONDS = 120;
const MAX_REDIRECTS = 10;

export interface Ask {
  permit: Permit;
  signal: AbortSignal;
  maxBytes: number;
  method?: "GET" | "HEAD";
  headers?: Record<string, string>;
  /** A registry's token or login, which serves its origin in place of any credential. */
  registry?: { origin: string; authorization: string | undefined };
}

export interface Reply {
  status: number;
  headers: Headers;
  body: Buffer;
  /** Of the last redirect. */
  url: URL;
}

export function httpUrl(address: string, base?: string | URL): URL {
  const url = URL.canParse(address, base?.toString()) ? new URL(address, base) : undefined;
  if (!url || !/^https?:$/.test(url.protocol))
    throw new RemoteError("invalid", `${shown(address)} is not an https:// or http:// address.`);
  return new URL(withoutLogin(url.href));
}

/**
 * Calls an address that the caller has checked. Each redirect is checked here, and gets only the credential that is
 * declared for its own address.
 */
export async function call(first: URL, { permit, signal, maxBytes, method, headers, registry }: Ask): Promise<Reply> {
  const timeout = AbortSignal.timeout(SECONDS * 1000);
  let url = first;
  for (let redirects = 0; redirects <= MAX_REDIRECTS; redirects++) {
    const isRegistry = url.origin === registry?.origin;
    if (redirects > 0 && !(isRegistry && url.pathname.startsWith("/v2/"))) permit.check(url.href, `${url.origin}/`);
    const authorization = isRegistry ? registry.authorization : await permit.loginAt(url.href);
    const proxy = proxyFromEnvironment(url, process.env);
    let dispatcher: ProxyAgent | undefined;
    try {
      dispatcher = proxy === undefined ? undefined : new ProxyAgent(proxy);
      const response = await fetch(url, {
        method,
        headers: { "user-agent": "driftgate", ...headers, ...(authorization && { authorization }) },
        redirect: "manual",
        dispatcher,
        signal: AbortSignal.any([signal, timeout]),
      });
      const { status } = response;
      if (response.ok) return { status, headers: response.headers, url, body: await read(response, url, maxBytes) };
      await response.body?.cancel();
      const location = [301, 302, 303, 307, 308].includes(status) ? response.headers.get("location") : null;
      if (location === null) return { status, headers: response.headers, url, body: Buffer.of() };
      url = httpUrl(location, url);
    } catch (error) {
      signal.throwIfAborted();
      if (error instanceof RemoteError) throw error;
      const code = (error as { cause?: NodeJS.ErrnoException }).cause?.code ?? "no answer";
      throw new Unreachable(url, timeout.aborted ? `it took longer than the limit of ${SECONDS} s` : code);
    } finally {
      await dispatcher?.destroy();
    }
  }
  throw new RemoteError("invalid", `${shown(first.href)} redirects more than ${MAX_REDIRECTS} times.`);
}

export class Unreachable extends RemoteError {
  constructor(
    url: URL,
    readonly reason: string,
  ) {
    super("unreachable", `${shown(url.href)} cannot be reached (${reason}).`);
  }
}

async function read({ body, headers }: Response, url: URL, maxBytes: number): Promise<Buffer> {
  const tooLarge = new RemoteError("invalid", `${shown(url.href)} is larger than the limit of ${maxBytes / MIB} MiB.`);
  if (body && Number(headers.get("content-length")) > maxBytes) {
    await body.cancel();
    throw tooLarge;
  }
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of (body ?? []) as AsyncIterable<Uint8Array>) {
    size += chunk.length;
    if (size > maxBytes) throw tooLarge;
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

/** Throws unless it is a success. What the server said is never quoted. */
export function sound(reply: Reply, what: string = shown(reply.url.href)): Reply {
  const { status } = reply;
  if (status >= 200 && status < 300) return reply;
  if (status === 404 || status === 410) throw new RemoteError("not-found", `There is nothing at ${what} (${status}).`);
  if (status === 401 || status === 403) {
    const advice = "Declare a token credential for it in driftgate.yaml, or check the one that is there.";
    throw new RemoteError("denied", `${what} wants a credential, or refused the one sent (${status}). ${advice}`);
  }
  const isPassing = status >= 500 || status === 408 || status === 429;
  throw new RemoteError(isPassing ? "unreachable" : "invalid", `${what} answered with status ${status}.`);
}

export function digestOf(bytes: Buffer): string {
  return `sha256:${createHash("sha256").update(bytes).digest("hex")}`;
}

export function checkDigest(bytes: Buffer, stated: string, what: string): Buffer {
  const found = digestOf(bytes);
  if (found === stated) return bytes;
  throw new RemoteError("invalid", `${what} has the digest ${found}, but it should have ${stated.slice(0, 80)}.`);
}
