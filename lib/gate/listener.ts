import { X509Certificate } from "node:crypto";
import { once } from "node:events";
import type { IncomingMessage } from "node:http";
import { createServer, type Server } from "node:https";
import type { Socket } from "node:net";
import type { Logger } from "pino";
import { Counter, Gauge, Histogram, Registry } from "prom-client";
import { z } from "zod";
import { MIB } from "../manifest/limits/limits";
import { parseJson, printJson } from "../manifest/json-text";
import { admissionRequestSchema, type Admission, type AdmissionRequest } from "./admission-review";
import type { KeyPair } from "./certificate-authority";
import { sourceAt } from "./webhook-configuration";

/** The last three get no verdict, which leaves the write to the failure policy. */
const OUTCOMES = ["admitted", "refused", "failed", "malformed", "unauthenticated"] as const;
type Outcome = (typeof OUTCOMES)[number];

/** Longer than the API server keeps an idle connection (90 s), so that it never reuses one as it closes. */
const KEEP_ALIVE_MS = 5 * 60_000;
/** No API server waits longer for a webhook. */
const PATIENCE_MS = 30_000;
const DRAIN_MS = 5000;

interface Listener {
  /** Not yet listening. */
  server: Server;
  metrics: Registry;
  /** For new connections. Those that are open carry on. */
  serveCertificate(certificate: KeyPair): void;
  /** Takes no more connections, and gives calls in flight a few seconds. */
  close(): Promise<void>;
}

/** A review holds two objects, each of up to 3 MiB as the API server received it, and longer once it is escaped. */
export const MAX_REVIEW_BYTES = 16 * MIB;

const ENVELOPE = { apiVersion: "admission.k8s.io/v1", kind: "AdmissionReview" } as const;
const reviewSchema = z.object({
  apiVersion: z.literal(ENVELOPE.apiVersion),
  kind: z.literal(ENVELOPE.kind),
  request: admissionRequestSchema,
});

interface Reply {
  outcome: Outcome;
  status: number;
  body: string;
}

interface ReplyParts {
  secret: string;
  admission: Admission;
  log: Logger;
}

/** A listener that is open. */
export interface GateListener {
  /** As given, or else the listener's own address unless it has a Service. */
  url: string | undefined;
  service: { namespace: string; name: string; port: number } | undefined;
  /** Where Driftgate itself runs, if that is in a cluster. */
  ownNamespace: string | undefined;
  metrics: Registry;
  pathOf(source: string): string;
  authority(): string | null;
  /** Calls wait for this, since a gate that is declared and not yet stored would admit everything. */
  serve(): void;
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

/** Of this replica's listener. Labels hold only fixed words, so no caller can add a series. */
class ListenerMetrics {
  readonly registry = new Registry();
  readonly #requests = new Counter({
    name: "driftgate_gate_requests_total",
    help: "Calls to this replica's gate listener, by outcome",
    labelNames: ["outcome"],
    registers: [this.registry],
  });
  readonly #duration = new Histogram({
    name: "driftgate_gate_duration_seconds",
    help: "From a call's headers to its verdict",
    buckets: [0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.5, 2.5],
    registers: [this.registry],
  });
  readonly #expiry = new Gauge({
    name: "driftgate_gate_certificate_expiry_timestamp_seconds",
    help: "When the certificate that the gate serves expires",
    registers: [this.registry],
  });

  constructor() {
    for (const outcome of OUTCOMES) this.#requests.inc({ outcome }, 0);
  }

  answered(outcome: Outcome, milliseconds: number): void {
    this.#requests.inc({ outcome });
    if (outcome === "admitted" || outcome === "refused") this.#duration.observe(milliseconds / 1000);
  }

  serves(cert: string): void {
    this.#expiry.set(Date.parse(new X509Certificate(cert).validTo) / 1000);
  }
}

/**
 * Only a verdict is a 200. The API server leaves any other answer to the failure policy, where a refusal would overrule
 * it. Nothing here logs or echoes the path, which holds the secret, or the body, which may hold a Secret.
 */
async function replyTo(call: IncomingMessage, { secret, admission, log }: ReplyParts): Promise<Reply> {
  const source = sourceAt(call.url?.split("?")[0] ?? "", secret);
  if (source === null)
    return failure("unauthenticated", 404, "No gate has this path. Apply `driftgate gate manifest` again.");
  if (call.method !== "POST") return failure("malformed", 405, "A gate takes POST.");
  const text = await readBounded(call);
  if (text === null) return failure("malformed", 413, `A review is limited to ${MAX_REVIEW_BYTES / MIB} MiB.`);
  const request = requestIn(text);
  if (!request) return failure("malformed", 400, `The body must be an ${ENVELOPE.kind} of ${ENVELOPE.apiVersion}.`);

  try {
    const { allowed, warnings, code = 403, ...refusal } = await admission.admit(source, request);
    const response = { uid: request.uid, allowed, status: allowed ? undefined : { code, ...refusal }, warnings };
    return { outcome: allowed ? "admitted" : "refused", status: 200, body: printJson({ ...ENVELOPE, response }) };
  } catch (err) {
    log.error({ err, source }, "The gate could not decide");
    return failure("failed", 500, `Driftgate's gate ${source} could not decide. Its log says why.`);
  }
}

/** As a Status, whose message the API server passes on to the requester. */
function failure(outcome: Outcome, code: number, message: string): Reply {
  const body = printJson({ apiVersion: "v1", kind: "Status", status: "Failure", code, message });
  return { outcome, status: code, body };
}

/** Null if it is too long. The rest is then read and dropped, so that the caller gets to hear the answer. */
async function readBounded(call: IncomingMessage): Promise<string | null> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of call as AsyncIterable<Buffer>) {
    size += chunk.length;
    if (size <= MAX_REVIEW_BYTES) chunks.push(chunk);
  }
  return size > MAX_REVIEW_BYTES ? null : Buffer.concat(chunks).toString();
}

function requestIn(text: string): AdmissionRequest | undefined {
  try {
    return reviewSchema.parse(parseJson(text)).request;
  } catch {
    return undefined;
  }
}
