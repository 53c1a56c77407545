import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { Logger } from "pino";
import { ADDRESS_HEADER } from "../api/credentials";
import { noSuchPath } from "../api/handle";
import { ROUTES } from "../api/operations";
import { routesAt } from "../api/route";
import { takePrecedence } from "../async/give-way";
import { clientLocator } from "../auth/failures";
import { ApiError, PROBLEM_TYPE } from "../model/error";
import { listen } from "./listen";

/** Longer than load balancers and scripts keep an idle connection, so that they never reuse one as it closes. */
const KEEP_ALIVE_MS = 10 * 60_000;
const DRAIN_MS = 5000;

const FIXED = {
  "x-content-type-options": "nosniff",
  "x-frame-options": "DENY",
  // Not `no-referrer`, under which a browser may send `Origin: null` to its own server.
  "referrer-policy": "same-origin",
  "cross-origin-opener-policy": "same-origin",
  "cross-origin-resource-policy": "same-origin",
};

/** A share link's address is its whole secret. Its page only reads, so it can do without an `Origin`. */
const SHARED = { ...FIXED, "referrer-policy": "no-referrer", "x-robots-tag": "noindex, nofollow" };

const SHARE_PATH = /^(\/+(?:share|api\/v1\/shared)\/+)[^/]+/;

export type Handler = (request: IncomingMessage, response: ServerResponse) => Promise<void>;

export interface HttpServer {
  url: URL;
  /** Until this is called, every request gets a 503. */
  serve(handler: Handler): void;
  /** Takes no more connections, and gives requests in flight a few seconds. */
  close(): Promise<void>;
}

export async function openHttpServer(
  address: { host: string; port: number },
  log: Logger,
  trustedProxies: string[],
): Promise<HttpServer> {
  const locate = clientLocator(trustedProxies);
  let handler: Handler | undefined;

  const server = createServer({ keepAliveTimeout: KEEP_ALIVE_MS }, (request, response) => {
    setSecurityHeaders(request, response);
    request.headers[ADDRESS_HEADER] = locate(
      request.socket.remoteAddress ?? "",
      request.headersDistinct["x-forwarded-for"]?.join(),
    );
    // `close` ends only the connections that are idle at that moment.
    response.once("finish", () => server.listening || request.socket.end());

    const path = request.url?.split("?")[0] ?? "";
    const refusal = /^\/api(\/|$)/.test(path) ? whyNotRouted(request.method ?? "", path, response) : undefined;
    if (refusal || !handler) {
      refuse(response, refusal ?? new ApiError("unavailable", "Driftgate is starting."));
      return;
    }
    if (request.method === "GET") response.once("close", takePrecedence());
    handler(request, response).catch((error: unknown) => {
      log.error({ err: error, path: withoutToken(path) }, "A request failed");
      response.destroy();
    });
  });

  return {
    url: await listen(server, address),
    serve(given) {
      handler = given;
    },
    async close() {
      const deadline = setTimeout(() => server.closeAllConnections(), DRAIN_MS);
      await once(server.close(), "close");
      clearTimeout(deadline);
    },
  };
}

/** Next would answer an unknown path with a page, and a wrong method with nothing. */
function whyNotRouted(method: string, path: string, response: ServerResponse): ApiError | undefined {
  const methods = routesAt(ROUTES, path).map((match) => match.method);
  if (methods.includes(method)) return undefined;
  if (methods.length === 0) return noSuchPath();
  response.setHeader("allow", methods.join(", "));
  return new ApiError("method-not-allowed", `This path takes ${methods.join(", ")}.`);
}

function refuse(response: ServerResponse, { problem }: ApiError): void {
  response.writeHead(problem.status, { "content-type": PROBLEM_TYPE, "cache-control": "no-store" });
  response.end(JSON.stringify(problem));
}

function setSecurityHeaders(request: IncomingMessage, response: ServerResponse): void {
  const policy = [
    "default-src 'none'",
    `script-src 'nonce-${randomBytes(16).toString("base64")}' 'strict-dynamic'`,
    // Monaco positions every line with an inline style.
    "style-src 'self' 'unsafe-inline'",
    "img-src 'self' data:",
    "font-src 'self'",
    "connect-src 'self'",
    "worker-src 'self'",
    "base-uri 'none'",
    "form-action 'self'",
    "frame-ancestors 'none'",
  ].join("; ");

  // Next takes its scripts' nonce from the request, so whatever the client sent there must go.
  request.headers["content-security-policy"] = policy;
  delete request.headers["content-security-policy-report-only"];
  response.setHeader("content-security-policy", policy);
  const headers = SHARE_PATH.test(request.url ?? "") ? SHARED : FIXED;
  for (const [name, value] of Object.entries(headers)) response.setHeader(name, value);
}

/** The path as a log may have it. */
function withoutToken(path: string): string {
  return path.replace(SHARE_PATH, "$1{token}");
}
