import { once } from "node:events";
import { createServer, type Server } from "node:https";
import type { Socket } from "node:net";
import type { Registry } from "prom-client";
import type { KeyPair } from "./certificate-authority";
import { ListenerMetrics } from "./listener-metrics";
import { replyTo, type ReplyParts } from "./listener-reply";

/** Longer than the API server keeps an idle connection (90 s), so that it never reuses one as it closes. */
const KEEP_ALIVE_MS = 5 * 60_000;
/** No API server waits longer for a webhook. */
const PATIENCE_MS = 30_000;
const DRAIN_MS = 5000;

export interface Listener {
  /** Not yet listening. */
  server: Server;
  metrics: Registry;
  /** For new connections. Those that are open carry on. */
  serveCertificate(certificate: KeyPair): void;
  /** Takes no more connections, and gives calls in flight a few seconds. */
  close(): Promise<void>;
}

/** The HTTPS server that API servers call. It serves nothing but gates. */
export function createListener({ cert, key }: KeyPair, parts: ReplyParts): Listener {
  const metrics = new ListenerMetrics();
  metrics.serves(cert);
  const timeouts = { handshakeTimeout: PATIENCE_MS, headersTimeout: PATIENCE_MS, requestTimeout: PATIENCE_MS };
  const server = createServer({ cert, key, ...timeouts, keepAliveTimeout: KEEP_ALIVE_MS }, (call, response) => {
    const started = performance.now();
    replyTo(call, parts).then(
      ({ outcome, status, body }) => {
        metrics.answered(outcome, performance.now() - started);
        if (!server.listening || outcome === "unauthenticated") response.setHeader("connection", "close");
        response.writeHead(status, { "content-type": "application/json", "content-length": Buffer.byteLength(body) });
        response.end(body);
      },
      // The caller left before it had sent everything.
      () => response.destroy(),
    );
  });
  // `closeAllConnections` would miss those that are still in their handshake.
  const sockets = new Set<Socket>();
  server.on("connection", (socket: Socket) => sockets.add(socket.once("close", () => sockets.delete(socket))));

  return {
    server,
    metrics: metrics.registry,
    serveCertificate(next) {
      server.setSecureContext({ cert: next.cert, key: next.key });
      metrics.serves(next.cert);
    },
    async close() {
      const deadline = setTimeout(() => sockets.forEach((socket) => socket.destroy()), DRAIN_MS);
      await once(server.close(), "close");
      clearTimeout(deadline);
    },
  };
}
