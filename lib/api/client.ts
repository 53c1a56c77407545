import { isObject } from "../manifest/json";
import { parseJson, printJson } from "../manifest/json-text";
import { ApiError, PROBLEM_TYPE } from "../model/error";
import type { ProblemDocument } from "../model/records";
import type { Input, Parsed, Route } from "./operations";
import { splitRoute } from "./route";

// Types only, so that a browser loads no schemas for the client's sake.

type Query = Record<string, string | number | string[] | undefined>;
type Options<R extends Route> = Input<R> & { signal?: AbortSignal };

/** Calls one operation. It fails with an `ApiError` that holds the server's problem document. */
export type Client = <R extends Exclude<Route, "GET /events" | `${string}/export`>>(
  route: R,
  ...options: object extends Options<R> ? [Options<R>?] : [Options<R>]
) => Promise<Parsed<R, "response">>;

interface Call {
  params?: Record<string, string>;
  query?: Query;
  body?: unknown;
  signal?: AbortSignal;
}

/** With no settings, it calls the page's own server with the session cookie. */
export function createClient({ url = "", token }: { url?: string; token?: string } = {}): Client {
  async function call(route: Route, { params = {}, query = {}, body, signal }: Call = {}): Promise<unknown> {
    const { method, path } = splitRoute(route);
    const target = path.replace(/\{(\w+)\}/g, (_, name: string) => encodeURIComponent(params[name] ?? ""));
    const headers = new Headers(token === undefined ? {} : { authorization: `Bearer ${token}` });
    if (body !== undefined) headers.set("content-type", `application/${typeof body === "string" ? "yaml" : "json"}`);

    const response = await fetch(url + target + searchOf(query), {
      method,
      headers,
      signal,
      body: body === undefined || typeof body === "string" ? body : printJson(body),
    }).catch((error: unknown) => {
      throw signal?.aborted ? error : new ApiError("unavailable", "Driftgate cannot be reached.");
    });
    if (!response.ok) throw await failureOf(response);
    return response.status === 204 ? undefined : parseJson(await response.text());
  }
  return call as Client;
}

function searchOf(query: Query): string {
  const pairs = Object.entries(query).flatMap(([key, value]) => [value ?? []].flat().map((one) => [key, String(one)]));
  return pairs.length > 0 ? `?${new URLSearchParams(pairs).toString()}` : "";
}

async function failureOf(response: Response): Promise<ApiError> {
  // A proxy in between answers in its own format.
  const problem: unknown = response.headers.get("content-type") === PROBLEM_TYPE && (await response.json());
  return isObject(problem)
    ? ApiError.from(problem as ProblemDocument)
    : new ApiError("unavailable", `Driftgate cannot be reached (HTTP ${response.status}).`);
}
