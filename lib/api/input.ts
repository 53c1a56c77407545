import { z } from "zod";
import { ApiError } from "../model/error";
import { jsonOf, readBytes } from "./body";
import type { Operation } from "./operations";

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

async function readBody(operation: Operation, request: Request): Promise<unknown> {
  const { body } = operation;
  if (body === undefined) return undefined;
  const bytes = await readBytes(operation, request);
  return body === "bytes" ? bytes : check(body, jsonOf(bytes), "body");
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
  const errors = issues.slice(0, MAX_ERRORS_LISTED).flatMap(errorsOf).slice(0, MAX_ERRORS_LISTED);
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
