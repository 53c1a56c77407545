import { z } from "zod";
import { endOfString, parseJson } from "../manifest/json-text";
import { MIB } from "../manifest/limits/limits";
import { ApiError } from "../model/error";
import { complaintOf, plainMessage, type Part } from "./complaint";
import type { Operation } from "./contracts/operation";

const MAX_ISSUES_SHOWN = 5;
const MAX_ERRORS_LISTED = 100;

const MAX_DEPTH = 64;
const MAX_ENTRIES = 100_000;
/** Room for the largest batch of decisions. */
const MAX_VALUES = 500_000;

/** Below this, a buffer of the limit's size would be out of all proportion to what was sent. */
const LARGE = 16 * MIB;

/** The bodies that are arriving for one operation may hold this much together, or twice its limit if that is more. */
const LEAST_ROOM = 64 * MIB;

/** By operation, so that strangers who stall calls of a webhook leave room for a decision. */
const arriving = new WeakMap<Operation, { bytes: number }>();

/** The parts of a request that `operation` takes, checked. Whatever else is in the query is refused. */
export async function readInput(
  operation: Operation,
  request: Request,
  params: unknown,
): Promise<{ params: unknown; query: unknown; body: unknown }> {
  return {
    params: operation.params && check(operation.params, params, "path"),
    query: readQuery(operation.query ?? z.object({}), new URL(request.url).searchParams),
    body: await readBody(operation, request),
  };
}

function readQuery(schema: z.ZodObject, search: URLSearchParams): unknown {
  const known = Object.keys(schema.shape);
  const entries = [...new Set(search.keys())].map((key) => {
    // Ignoring a misspelt filter would widen a list that a script may go on to approve.
    if (!known.includes(key)) {
      const hint = known.length > 0 ? `Use ${known.join(", ")}.` : "This operation takes none.";
      throw invalid(`There is no query parameter ${JSON.stringify(key)}. ${hint}`);
    }
    const values = search.getAll(key);
    if (isList(schema.shape[key])) return [key, values];
    if (values.length > 1) throw invalid(`The query parameter "${key}" may be given only once.`);
    return [key, values[0]];
  });
  return check(schema, Object.fromEntries(entries), "query");
}

function isList(schema: unknown): boolean {
  return (schema instanceof z.ZodOptional ? schema.unwrap() : schema) instanceof z.ZodArray;
}

async function readBody(operation: Operation, request: Request): Promise<unknown> {
  const { body } = operation;
  if (body === undefined) return undefined;
  const bytes = await readBytes(operation, request);
  return body === "bytes" ? bytes : check(body, jsonOf(bytes), "body");
}

/** Throws an `ApiError` that names each bad key. */
export function check<Schema extends z.ZodType>(schema: Schema, value: unknown, part: Part): z.output<Schema> {
  const result = schema.safeParse(value, { error: plainMessage });
  if (result.success) return result.data;
  const { issues } = result.error;
  const lines = issues.slice(0, MAX_ISSUES_SHOWN).map((issue) => complaintOf(issue, part));
  if (issues.length > lines.length) lines.push(`There are ${issues.length - lines.length} more.`);
  const errors = issues.slice(0, MAX_ERRORS_LISTED).flatMap(errorsOf).slice(0, MAX_ERRORS_LISTED);
  throw new ApiError("invalid-request", lines.join(" "), { errors });
}

/** Zod blames unknown keys on the object that holds them, but an editor has to point at each. */
export function errorsOf(issue: z.core.$ZodIssue): { path: PropertyKey[]; message: string }[] {
  if (issue.code !== "unrecognized_keys") return [{ path: issue.path, message: issue.message }];
  return issue.keys.map((key) => ({ path: [...issue.path, key], message: `Unrecognized key: ${JSON.stringify(key)}` }));
}

function invalid(detail: string): ApiError {
  return new ApiError("invalid-request", detail);
}

/** A request's whole body, within its operation's limit. Nothing is kept of one that is refused or cut off. */
async function readBytes(operation: Operation, { headers, body }: Request): Promise<Uint8Array> {
  const { maxBodyBytes: limit = MIB } = operation;
  if (Number(headers.get("content-length")) > limit) throw tooLarge(limit);
  const all = arriving.get(operation) ?? { bytes: 0 };
  arriving.set(operation, all);

  let gathered: Gathered | null = new Gathered(limit);
  let length = 0;
  function letGo(): void {
    if (gathered) all.bytes -= length;
    gathered = null;
  }

  return new Promise((resolve, reject) => {
    function refuse(error: ApiError): void {
      letGo();
      reject(error);
    }
    // After a refusal, the rest is read and dropped. Many clients look at the answer only once they have sent everything.
    const sink = new WritableStream<Uint8Array>({
      write(chunk) {
        if (!gathered) return;
        length += chunk.length;
        all.bytes += chunk.length;
        if (length > limit) refuse(tooLarge(limit));
        else if (all.bytes > Math.max(LEAST_ROOM, 2 * limit))
          refuse(new ApiError("unavailable", "Too many uploads are under way. Try again.", { retryAfterSeconds: 5 }));
        else gathered.add(chunk);
      },
    });
    (body?.pipeTo(sink) ?? Promise.resolve()).then(
      () => {
        if (gathered) resolve(gathered.bytes());
        letGo();
      },
      () => refuse(new ApiError("invalid-request", "The body was cut off.")),
    );
  });
}

/** Joins the chunks of a body. Those of a large one are copied as they come, so that it is not in memory twice. */
class Gathered {
  readonly #chunks: Uint8Array[] = [];
  /** The system gives it memory only as it is filled. */
  #whole: Buffer | undefined;
  #copied = 0;
  #length = 0;

  constructor(private readonly limit: number) {}

  add(chunk: Uint8Array): void {
    this.#chunks.push(chunk);
    this.#length += chunk.length;
    if (this.#length <= LARGE) return;
    this.#whole ??= Buffer.alloc(this.limit);
    for (const waiting of this.#chunks.splice(0)) {
      this.#whole.set(waiting, this.#copied);
      this.#copied += waiting.length;
    }
  }

  bytes(): Uint8Array {
    return this.#whole?.subarray(0, this.#length) ?? Buffer.concat(this.#chunks);
  }
}

function tooLarge(limit: number): ApiError {
  const size = limit < MIB ? `${limit / 1024} KiB` : `${limit / MIB} MiB`;
  return new ApiError("too-large", `This operation takes a body of up to ${size}.`);
}

function jsonOf(bytes: Uint8Array): unknown {
  try {
    const text = new TextDecoder("utf-8", { fatal: true }).decode(bytes);
    refuseSprawl(text);
    return parseJson(text);
  } catch (error) {
    // The parser's own message quotes the body, which may hold a token.
    throw error instanceof ApiError ? error : new ApiError("invalid-request", "The body must be JSON, in UTF-8.");
  }
}

/** Comes before parsing, since a body of brackets and commas would take twenty times its size in memory. */
function refuseSprawl(text: string): void {
  const outer: number[] = [];
  let [entries, values] = [0, 0];
  for (let at = 0; at < text.length; at++) {
    const character = text[at];
    if (character === '"') {
      at = endOfString(text, at);
    } else if (character === "]" || character === "}") {
      entries = outer.pop() ?? 0;
    } else if (character === "[" || character === "{" || character === ",") {
      if (character !== ",") {
        if (outer.push(entries) > MAX_DEPTH)
          throw new ApiError("invalid-request", `The body is nested more than ${MAX_DEPTH} levels deep.`);
        entries = 0;
      }
      if (++entries > MAX_ENTRIES) throw new ApiError("too-large", "A list or map may have up to 100,000 entries.");
      if (++values > MAX_VALUES) throw new ApiError("too-large", "The body may hold up to 500,000 values.");
    }
  }
}
