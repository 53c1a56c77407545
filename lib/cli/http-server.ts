import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { Logger } from "pino";
import { ADDRESS_HEADER } from "../api/credentials";
import { ApiError, PROBLEM_TYPE } from "../api/error";
import { methodsAt } from "../api/methods";
import { clientLocator } from "../auth/client-address";
import { takePrecedence } from "../pace/give-way";
import { listen } from "./listen";
import { setSecurityHeaders } from "./security-headers";
import { withoutToken } from "./share-paths";

/** Longer than load balancers and scripts keep an idle connection, so that they never reuse one as it closes. */
const KEEP_ALIVE_MS = 10 * 60_000;
const DRAIN_MS = 5000;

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
  const methods = methodsAt(path);
  if (methods.includes(method)) return undefined;
  if (methods.length === 0) return new ApiError("not-found", "There is no such path. /api/v1/openapi.json lists them.");
  response.setHeader("allow", methods.join(", "));
  return new ApiError("method-not-allowed", `This path takes ${methods.join(", ")}.`);
}

function refuse(response: ServerResponse, { problem }: ApiError): void {
  response.writeHead(problem.status, { "content-type": PROBLEM_TYPE, "cache-control": "no-store" });
  response.end(JSON.stringify(problem));
}
