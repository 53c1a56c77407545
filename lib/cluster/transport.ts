import { setMaxListeners } from "node:events";
import http, { type IncomingMessage } from "node:http";
import https from "node:https";
import { urlToHttpOptions } from "node:url";
import PQueue from "p-queue";
import { pause } from "../async/pause";
import { sharedRun } from "../async/sharing";
import { Credentials, SPARE_CONNECTION_MS, type Credential } from "./credentials";
import { ANY_IDENTITY, type Identity } from "./identity";
import type { Access } from "./kubeconfig";
import { failure, replyOf, type Failure, type Reply } from "./reply";
import { delayBeforeRetry, Holds, isOverload, PATIENCE_MS } from "./throttle";

export interface Request {
  method?: "POST" | "PATCH" | "DELETE";
  /** Already escaped, with its query. */
  path: string;
  accept?: string | undefined;
  body?: { type: string; text: string };
  /** Changes the cluster, and so is never sent again once it may have arrived. */
  writes?: boolean;
  signal?: AbortSignal | undefined;
  /** How long a silent connection is trusted. */
  idleMs?: number;
  /** Asks how the server is, so a 429 or 5xx is the answer, and no reason to ask again. */
  once?: boolean;
}

type Stream = { kind: "stream"; body: IncomingMessage } | Failure;

type Read<Result> = (response: IncomingMessage, token: string | undefined) => Promise<Result>;

/** Ends a request, or its body, when the connection has been silent for too long. */
export class Silence extends Error {}

/** A request that waits out a 429 keeps its place, so a server that throttles gets fewer requests, not other ones. */
const IN_FLIGHT = 32;
/** Longer than the 30 seconds that an admission webhook may take. */
const IDLE_MS = 40_000;
/** A request this slow has the server probed, so that pages learn of one that hangs long before `IDLE_MS`. */
const SUSPECT_MS = 5_000;
const PROBE: Request = { path: "/version", idleMs: 10_000, once: true };
const IDENTIFY: Request = { path: "/api/v1/namespaces/kube-system" };

/** HTTP to one API server. Nothing here rejects: what went wrong is a `Failure`. */
export class Transport {
  /** Why the server cannot be used, or null once a request gets through. */
  problem: string | null = null;

  private readonly url: URL;
  private readonly address: http.RequestOptions;
  private readonly prefix: string;
  private readonly protocol: typeof http | typeof https;
  private readonly agent: http.Agent;
  private readonly credentials: Credentials;
  private readonly queue = new PQueue({ concurrency: IN_FLIGHT });
  private readonly holds = new Holds();
  private readonly underWay = new Set<() => void>();
  private readonly closing = new AbortController();
  readonly closed = this.closing.signal;
  private readonly probe = sharedRun(async () => {
    if (this.problem === null) await this.exchange(PROBE, replyOf);
  });

  constructor(
    private readonly access: Access,
    private readonly onProblemChange: () => void,
    readonly identity: Identity = ANY_IDENTITY,
  ) {
    this.url = new URL(access.server.server);
    this.address = urlToHttpOptions(this.url);
    this.prefix = this.url.pathname.replace(/\/$/, "");
    this.protocol = this.url.protocol === "https:" ? https : http;
    this.agent = new this.protocol.Agent({ keepAlive: true, timeout: SPARE_CONNECTION_MS });
    this.credentials = new Credentials(access, this.closed);
    setMaxListeners(0, this.closed);
  }

  send(request: Request): Promise<Reply> {
    return this.enqueue(request, replyOf, 0);
  }

  /** For watches. One is in flight only until it is open, and goes first, since nothing is current without it. */
  stream(request: Request): Promise<Stream> {
    const read: Read<Stream> = async (body, token) => {
      if (body.statusCode === 200) return { kind: "stream", body };
      const reply = await replyOf(body, token);
      if (body.statusCode === 204) return failure("The API server had nothing to send.", 204);
      return reply.kind === "failure" ? reply : failure("The API server did not start the watch.");
    };
    return this.enqueue(request, read, 1);
  }

  /** Asks what `identity` goes by. It skips the queue, in which other requests wait for its answer. */
  identify(): Promise<Reply> {
    return this.exchange(IDENTIFY, replyOf);
  }

  /** Breaks off every request and watch. */
  interrupt(): void {
    for (const abort of this.underWay) abort();
  }

  close(): void {
    this.closing.abort();
    this.agent.destroy();
  }

  private enqueue<Result extends Reply | Stream>(
    request: Request,
    read: Read<Result>,
    priority: number,
  ): Promise<Result | Failure> {
    const run = (): Promise<Result | Failure> => {
      const suspicion = setTimeout(() => void this.probe(), SUSPECT_MS);
      return this.exchange(request, read).finally(() => clearTimeout(suspicion));
    };
    return this.queue.add(run, { priority });
  }

  private async exchange<Result extends Reply | Stream>(
    request: Request,
    read: Read<Result>,
  ): Promise<Result | Failure> {
    const signal = request.signal ?? this.closed;
    const deadline = performance.now() + PATIENCE_MS;
    const canWait = (ms: number): boolean => !request.once && performance.now() + ms < deadline;
    // These two say nothing of any object, and must reach whichever server is there.
    const identity = request === PROBE || request === IDENTIFY ? ANY_IDENTITY : this.identity;
    let [rejections, resets, overloads] = [0, 0, 0];
    for (;;) {
      try {
        this.closed.throwIfAborted();
        signal.throwIfAborted();
        const hold = this.holds.on(request.path);
        if (hold) {
          if (!canWait(hold.ms)) return await this.overloaded(request, hold.cause);
          await pause(hold.ms, signal);
          continue;
        }
        const credential = await this.credentials.get();
        const obstacle = await identity.obstacle(request.writes ? "write" : "read");
        if (obstacle !== null) return failure(obstacle);
        if (request.writes && this.access.mayWrite?.() === false) return failure("Another replica is taking over.");
        const response = await this.open(request, credential, signal);
        if (response.statusCode === 401) {
          response.resume();
          if (++rejections > 1)
            return await this.fail(
              request,
              `it does not accept the credentials of the user "${this.access.user.name}"`,
            );
          // A 401 is given before the request is acted on, so even a write may go again.
          this.credentials.discard();
          identity.doubt();
          continue;
        }
        const result = await read(response, credential.headers.Authorization?.toString().replace(/^Bearer /, ""));
        if (result.kind !== "failure" || !isOverload(result)) {
          this.report(null);
          return result;
        }
        // A proxy answers by itself while the server behind it is away.
        if (result.status === null) identity.doubt();
        this.holds.note(request.path, result);
        const delay = delayBeforeRetry(result, request.method === undefined, ++overloads);
        if (delay === null || !canWait(delay)) return await this.overloaded(request, result);
        await pause(delay, signal);
      } catch (error) {
        if (signal.aborted || this.closed.aborted) return failure("The connection to the cluster was closed.");
        identity.doubt();
        const { code, message } = error as NodeJS.ErrnoException;
        // The other end may close a kept-alive connection just as it is used again.
        if (code === "ECONNRESET" && !request.writes && ++resets < 3) continue;
        return this.fail(request, message || (code ?? "the connection failed"));
      }
    }
  }

  /** A 429 or 5xx may be one kind's or one webhook's. It is the server's if the probe gets one too. */
  private async overloaded(request: Request, answer: Failure): Promise<Failure> {
    if (request === PROBE)
      await this.fail(request, `it answers HTTP ${answer.code ?? ""}. ${answer.status ? answer.message : ""}`.trim());
    else if (!request.once && (request.method === undefined || answer.code === 429)) await this.probe();
    return answer;
  }

  private open(request: Request, credential: Credential, signal: AbortSignal): Promise<IncomingMessage> {
    const { method = "GET", accept = "application/json", body, idleMs = IDLE_MS } = request;
    const content = body && { "Content-Type": body.type, "Content-Length": Buffer.byteLength(body.text) };
    return new Promise((resolve, reject) => {
      signal.throwIfAborted();
      let response: IncomingMessage | undefined;
      const outgoing = this.protocol.request({
        // A SOCKS agent would otherwise guess whether to use TLS.
        protocol: this.address.protocol,
        hostname: this.address.hostname,
        port: this.address.port,
        method,
        path: this.prefix + request.path,
        headers: { Accept: accept, "User-Agent": "driftgate", ...content, ...credential.headers },
        agent: this.access.server.proxyUrl ? credential.agent : this.agent,
        timeout: idleMs,
        // The API server sends up to 256 KiB of warnings.
        maxHeaderSize: 512 * 1024,
        ...credential.options,
      });
      const end = (reason: Error): void => void (response ?? outgoing).destroy(reason);
      const abort = (): void => end(new Error("cancelled"));
      signal.addEventListener("abort", abort);
      this.underWay.add(abort);
      outgoing.on("close", () => {
        signal.removeEventListener("abort", abort);
        this.underWay.delete(abort);
      });
      outgoing.on("timeout", () => end(new Silence(`no answer for ${Math.round(idleMs / 1000)} seconds`)));
      // Whoever reads the body sees its errors. This listener covers the time before they begin.
      outgoing.on("response", (incoming) => resolve((response = incoming.on("error", reject))));
      outgoing.on("error", reject).end(body?.text);
    });
  }

  /** One request can fail alone, as when it makes the server panic. Only a probe that fails too makes it a problem. */
  private async fail(request: Request, reason: string): Promise<Failure> {
    const problem = `Cannot use the API server at ${this.url.origin}: ${reason}`;
    if (request === PROBE || this.problem !== null) this.report(problem);
    else await this.probe();
    return failure(problem);
  }

  private report(problem: string | null): void {
    if (problem === this.problem) return;
    this.problem = problem;
    this.onProblemChange();
  }
}
