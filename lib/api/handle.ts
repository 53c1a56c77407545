import { printJson } from "../manifest/json-text";
import { ApiError, isApiError, PROBLEM_TYPE } from "../model/error";
import { TOPICS, type Change } from "../model/records";
import { requireRole, type Requirement } from "../model/requirement";
import { checkOrigin, credentialsOf, originOf } from "./credentials";
import { facade, type Credentials, type Download, type Identity } from "./facade";
import { readInput } from "./input";
import { OPERATIONS, type Operation, type Parsed, type Route } from "./operations";

interface Call<R extends Route> {
  caller: (typeof OPERATIONS)[R] extends { role: "anyone" } ? null : Identity;
  credentials: Credentials;
  params: Parsed<R, "params">;
  query: Parsed<R, "query">;
  body: Parsed<R, "body">;
  /** Where the caller reached this server, for links. */
  origin: string;
  headers: Headers;
  signal: AbortSignal;
  /** Sent with a successful answer. */
  responseHeaders: Headers;
}

type Result<R extends Route> = (typeof OPERATIONS)[R] extends { response: infer Schema }
  ? Schema extends "events"
    ? AsyncIterable<Change>
    : Schema extends "file"
      ? Download
      : Parsed<R, "response">
  : unknown;

type RouteHandler = (request: Request, context: { params: Promise<unknown> }) => Promise<Response>;

/** A Next route handler that checks origin, credentials, role and input, in that order, and only then calls `answer`. */
export function handle<R extends Route>(
  route: R,
  answer: (call: Call<R>) => Result<R> | Promise<Result<R>>,
): RouteHandler {
  const operation: Operation = OPERATIONS[route];
  return async (request, context) => {
    const { headers, signal } = request;
    try {
      const origin = originOf(headers, facade().publicUrl);
      checkOrigin(request, origin);
      const credentials = credentialsOf(headers, origin);
      const caller = operation.role === "anyone" ? null : await admit(credentials, operation.role);
      const input = await readInput(operation, request, await context.params);

      const responseHeaders = new Headers({ "cache-control": "no-store" });
      const result = await answer({
        ...input,
        caller,
        credentials,
        origin,
        headers,
        signal,
        responseHeaders,
      } as Call<R>);
      if (operation.response === undefined) return new Response(null, { status: 204, headers: responseHeaders });
      if (operation.response === "events") return eventStream(result as AsyncIterable<Change>);
      if (operation.response === "file") return fileResponse(result as Download, responseHeaders);
      responseHeaders.set("content-type", "application/json");
      return new Response(printJson(result), { headers: responseHeaders });
    } catch (error) {
      return problemResponse(isApiError(error) ? error : conceal(error, route));
    }
  };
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

/** Well inside the minute after which proxies drop a quiet connection. */
const HEARTBEAT_MS = 15_000;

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
