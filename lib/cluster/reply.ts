import type { IncomingMessage } from "node:http";
import { finished } from "node:stream/promises";
import { inOwnSlice } from "../async/give-way";
import { get, isObject, textAt, type JsonObject } from "../manifest/json";
import { parseJson } from "../manifest/json-text";

/** A body this long, such as a page of a list, takes some milliseconds to parse. */
const LONG_BODY = 200_000;

export interface Failure {
  kind: "failure";
  /** The HTTP status, or null where no usable response came. */
  code: number | null;
  message: string;
  /** The API server's own account. Null where something else answered, such as a proxy. */
  status: JsonObject | null;
  /** How long the server asked to be left alone. */
  retryAfterMs?: number | undefined;
}

export type Reply = { kind: "success"; body: JsonObject; warnings: string[] } | Failure;

/** Against a header that is nonsense, which would otherwise silence a cluster until a restart. */
const LONGEST_MS = 600_000;

export function failure(message: string, code: number | null = null): Failure {
  return { kind: "failure", code, message, status: null };
}

export function failureOfStatus(status: JsonObject): Failure {
  const code = typeof status.code === "number" ? status.code : null;
  const message = textAt(status, "message") ?? "The API server gave no reason.";
  const seconds = get(status, "details", "retryAfterSeconds");
  const retryAfterMs = typeof seconds === "number" ? retryAfterMsOf(seconds) : undefined;
  return { kind: "failure", code, message, status, retryAfterMs };
}

/** Null for anything else. The parser's error is dropped, since it would quote what may be a Secret. */
export function parseObject(text: string): JsonObject | null {
  try {
    const value = parseJson(text);
    return isObject(value) ? value : null;
  } catch {
    return null;
  }
}

/** Reads a whole response. `token` is struck from failures, in case a proxy or webhook repeats the request's headers. */
export async function replyOf(response: IncomingMessage, token: string | undefined): Promise<Reply> {
  const code = response.statusCode ?? 0;
  const chunks: Buffer[] = [];
  await finished(response.on("data", (chunk: Buffer) => chunks.push(chunk)));
  const textOf = (): string => Buffer.concat(chunks).toString();
  if (code >= 200 && code < 300) {
    const isLong = chunks.reduce((length, chunk) => length + chunk.length, 0) >= LONG_BODY;
    const body = isLong ? await inOwnSlice(() => parseObject(textOf())) : parseObject(textOf());
    return body
      ? { kind: "success", body, warnings: warningsOf(response) }
      : failure("The API server's answer is not JSON.");
  }
  const status = parseObject(token ? textOf().replaceAll(token, "[token]") : textOf());
  const failed =
    status && get(status, "kind") === "Status"
      ? failureOfStatus(status)
      : failure(`The API server, or a proxy before it, answered HTTP ${code}.`);
  return { ...failed, code, retryAfterMs: retryAfterMsOf(response.headers["retry-after"]) ?? failed.retryAfterMs };
}

function warningsOf(response: IncomingMessage): string[] {
  const { warning } = response.headers;
  if (warning === undefined) return [];
  // Node reads headers as Latin-1, and Kubernetes writes UTF-8.
  const header = Buffer.from(warning, "latin1").toString();
  return [...header.matchAll(/299 \S+ "((?:[^"\\]|\\.)*)"/g)].map(([, text = ""]) => text.replace(/\\(.)/g, "$1"));
}

/** A Retry-After, which is in seconds or is a date. */
export function retryAfterMsOf(value: string | number | undefined, now: number = Date.now()): number | undefined {
  const text = String(value).trim();
  const ms = /^\d+$/.test(text) ? Number(text) * 1000 : /^[A-Z]/.test(text) ? Date.parse(text) - now : NaN;
  return Number.isNaN(ms) ? undefined : Math.min(Math.max(ms, 0), LONGEST_MS);
}
