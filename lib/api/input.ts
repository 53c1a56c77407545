import { z } from "zod";
import { parseJson } from "../manifest/json-text";
import { ApiError } from "./error";
import { MIB, type Operation } from "./operations";

const MAX_DEPTH = 64;
const MAX_ISSUES_SHOWN = 5;
const MAX_ERRORS_LISTED = 100;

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

async function readBody({ body, maxBodyBytes = MIB }: Operation, request: Request): Promise<unknown> {
  if (body === undefined) return undefined;
  const bytes = await readBytes(request, maxBodyBytes);
  return body === "bytes" ? bytes : check(body, jsonOf(bytes), "body");
}

async function readBytes({ headers, body }: Request, limit: number): Promise<Uint8Array> {
  const size = limit < MIB ? `${limit / 1024} KiB` : `${limit / MIB} MiB`;
  const tooLarge = new ApiError("too-large", `This operation takes a body of up to ${size}.`);
  if (Number(headers.get("content-length")) > limit) throw tooLarge;

  return new Promise((resolve, reject) => {
    const chunks: Uint8Array[] = [];
    let length = 0;
    // Past the limit, the rest is read and dropped. Many clients look at the answer only once they have sent everything.
    const sink = new WritableStream<Uint8Array>({
      write(chunk) {
        length += chunk.length;
        if (length <= limit) chunks.push(chunk);
        else {
          chunks.length = 0;
          reject(tooLarge);
        }
      },
    });
    (body?.pipeTo(sink) ?? Promise.resolve()).then(
      () => resolve(Buffer.concat(chunks)),
      () => reject(invalid("The body was cut off.")),
    );
  });
}

function jsonOf(bytes: Uint8Array): unknown {
  let value: unknown;
  try {
    value = parseJson(new TextDecoder("utf-8", { fatal: true }).decode(bytes));
  } catch {
    // The parser's own message quotes the body, which may hold a token.
    throw invalid("The body must be JSON, in UTF-8.");
  }
  if (isDeeperThan(MAX_DEPTH, value)) throw invalid(`The body is nested more than ${MAX_DEPTH} levels deep.`);
  return value;
}

function isDeeperThan(levels: number, value: unknown): boolean {
  if (typeof value !== "object" || value === null) return false;
  return levels === 0 || Object.values(value).some((item) => isDeeperThan(levels - 1, item));
}

/** Throws an `ApiError` that names each bad key, starting from `part`. */
export function check<Schema extends z.ZodType>(schema: Schema, value: unknown, part: string): z.output<Schema> {
  const result = schema.safeParse(value);
  if (result.success) return result.data;
  const { issues } = result.error;
  const lines = issues
    .slice(0, MAX_ISSUES_SHOWN)
    .map((issue) => `${z.core.toDotPath([part, ...issue.path])}: ${issue.message}`);
  if (issues.length > lines.length) lines.push(`and ${issues.length - lines.length} more`);
  const errors = issues.flatMap(errorsOf).slice(0, MAX_ERRORS_LISTED);
  throw new ApiError("invalid-request", lines.join("; "), { errors });
}

/** Zod blames unknown keys on the object that holds them, but an editor has to point at each. */
export function errorsOf(issue: z.core.$ZodIssue): { path: PropertyKey[]; message: string }[] {
  if (issue.code !== "unrecognized_keys") return [{ path: issue.path, message: issue.message }];
  return issue.keys.map((key) => ({ path: [...issue.path, key], message: `Unrecognized key: ${JSON.stringify(key)}` }));
}

function invalid(detail: string): ApiError {
  return new ApiError("invalid-request", detail);
}
