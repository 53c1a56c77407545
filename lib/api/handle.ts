import { printJson } from "../manifest/json-text";
import { ApiError, isApiError, PROBLEM_TYPE } from "../model/error";
import { TOPICS, type Change, type Identity } from "../model/records";
import { requireRole, type Requirement } from "../model/requirement";
import { checkOrigin, credentialsOf, originOf, type Credentials } from "./credentials";
import { facade, type Download, type Exchange } from "./facade";
import { readInput } from "./input";
import type { Operation } from "./contracts/operation";
import { OPERATIONS, ROUTES, type Route } from "./operations";
import { routesAt } from "./route";

/** Well inside the minute after which proxies drop a quiet connection. */
const HEARTBEAT_MS = 15_000;

/** Answers any request under /api/v1. */
export async function handleApi(request: Request): Promise<Response> {
  const match = routesAt(ROUTES, new URL(request.url).pathname).find(({ method }) => method === request.method);
  return match ? handle(match.route, request, match.params) : problemResponse(noSuchPath());
}

export function noSuchPath(): ApiError {
  return new ApiError("not-found", "There is no such path. /api/v1/openapi.json lists them.");
}

/** Checks origin, credentials, role and input, in that order, and only then calls the operation. */
export async function handle(route: Route, request: Request, params: Record<string, string> = {}): Promise<Response> {
  const operation: Operation = OPERATIONS[route];
  const { headers, signal } = request;
  try {
    const origin = originOf(headers, facade().publicUrl);
    checkOrigin(request, origin);
    const credentials = credentialsOf(headers, origin);
    const caller = operation.role === "anyone" ? undefined : await admit(credentials, operation.role);
    const input = await readInput(operation, request, params);

    const responseHeaders = new Headers({ "cache-control": "no-store" });
    const exchange: Exchange = { credentials, origin, headers, signal, responseHeaders };
    // The input has passed this operation's own schemas, which the compiler cannot follow for a route that varies.
    const result = await facade()[OPERATIONS[route].id]({ caller, ...input, ...exchange } as never);
    return responseOf(operation, result, responseHeaders);
  } catch (error) {
    return problemResponse(isApiError(error) ? error : conceal(error, route));
  }
}

async function admit(credentials: Credentials, role: Requirement): Promise<Identity> {
  const caller = await facade().identify(credentials);
  if (!caller) throw new ApiError("unauthenticated", "Sign in, or send a valid token as `Authorization: Bearer`.");
  // The facade checks this too, but only after a body of many megabytes has been read.
  requireRole(caller, role);
  return caller;
}

/** The cause may quote anything, so only the log gets it. */
function conceal(error: unknown, route: Route): ApiError {
  const reference = crypto.randomUUID();
  facade().logFailure(error, { reference, route });
  return new ApiError("internal", `The server's log has the cause, under ${reference}.`, { reference });
}

function responseOf({ response }: Operation, result: unknown, headers: Headers): Response {
  if (response === undefined) return new Response(null, { status: 204, headers });
  if (response === "events") return eventStream(result as AsyncIterable<Change>);
  if (response === "file") return fileResponse(result as Download, headers);
  headers.set("content-type", "application/json");
  return new Response(printJson(result), { headers });
}

function fileResponse({ name, type, text }: Download, headers: Headers): Response {
  headers.set("content-type", `${type}; charset=utf-8`);
  // The name comes from a manifest.
  headers.set("content-disposition", `attachment; filename="${name.replace(/[^\w.-]/g, "_")}"`);
  return new Response(text, { headers });
}

function problemResponse({ problem }: ApiError): Response {
  const headers = new Headers({ "content-type": PROBLEM_TYPE, "cache-control": "no-store" });
  if (problem.code === "unauthenticated") headers.set("www-authenticate", "Bearer");
  if (problem.retryAfterSeconds) headers.set("retry-after", String(problem.retryAfterSeconds));
  return new Response(printJson(problem), { status: problem.status, headers });
}

/** Server-sent events. A change is taken only when the client has room for it, so a slow one costs no memory. */
export function eventStream(changes: AsyncIterable<Change>): Response {
  const iterator = changes[Symbol.asyncIterator]();
  let heartbeat: NodeJS.Timeout;
  const frames = new ReadableStream<string>({
    start(controller) {
      // A client cannot know what it missed while it was not connected.
      controller.enqueue(frameOf({ topics: [...TOPICS] }));
      heartbeat = setInterval(() => {
        if (controller.desiredSize === 1) controller.enqueue(": heartbeat\n\n");
      }, HEARTBEAT_MS).unref();
    },
    async pull(controller) {
      const next = await iterator.next();
      if (next.done) {
        clearInterval(heartbeat);
        controller.close();
      } else {
        controller.enqueue(frameOf(next.value));
      }
    },
    cancel: () => clearInterval(heartbeat),
  });
  return new Response(frames.pipeThrough(new TextEncoderStream()), {
    // Compression and nginx's buffer would both hold events back.
    headers: {
      "content-type": "text/event-stream",
      "cache-control": "no-store, no-transform",
      "x-accel-buffering": "no",
    },
  });
}

function frameOf(change: Change): string {
  return `event: change\ndata: ${JSON.stringify(change)}\n\n`;
}
