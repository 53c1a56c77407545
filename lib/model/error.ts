import type { ProblemDocument } from "./records";

export const PROBLEM_TYPE = "application/problem+json";

const PROBLEMS = {
  "invalid-request": [400, "The request is not valid"],
  "invalid-manifest": [400, "The manifests could not be read"],
  "confirmation-required": [400, "This decision needs the object's name"],
  unauthenticated: [401, "Sign in first"],
  forbidden: [403, "Your roles do not allow this"],
  "against-policy": [403, "A policy does not allow this"],
  "cross-origin": [403, "The request came from another site"],
  "not-found": [404, "Not found"],
  "method-not-allowed": [405, "This path does not take that method"],
  "stale-digest": [409, "The plan has changed"],
  "wrong-state": [409, "The reconciliation cannot take this decision now"],
  "stale-source": [409, "The source has changed"],
  "stale-rules": [409, "The rules have changed"],
  "merge-conflict": [409, "The ref cannot be merged"],
  "not-exportable": [409, "This plan cannot be exported in that format"],
  "too-large": [413, "The request is too large"],
  "too-many-attempts": [429, "Too many failed attempts"],
  internal: [500, "Something went wrong"],
  unavailable: [503, "Not available now"],
} as const;

type ErrorCode = keyof typeof PROBLEMS;

/** A failure that the caller may read. `detail` must hold no Secret value. */
export class ApiError extends Error {
  override readonly name = "ApiError";
  readonly problem: ProblemDocument;

  constructor(code: ErrorCode, detail: string, extensions: Record<string, unknown> = {}) {
    super(detail);
    const [status, title] = PROBLEMS[code];
    this.problem = { ...extensions, type: `urn:driftgate:problem:${code}`, title, status, code, detail };
  }

  /** The error that a server's document stands for. A newer server may use codes that are not listed here. */
  static from(problem: ProblemDocument): ApiError {
    return Object.assign(new ApiError("internal", problem.detail), { problem });
  }
}

/** Use this, not `instanceof`: each of Next's bundles has its own copy of the class. */
export function isApiError(error: unknown): error is ApiError {
  return error instanceof Error && error.name === "ApiError";
}

export const DATABASE_DIGEST = "database";

/** The database cannot be used just now, through no fault of the request. */
export class DatabaseFault extends ApiError {
  /** All of an error that Next lets through to its error page. */
  readonly digest = DATABASE_DIGEST;

  constructor(detail: string) {
    super("unavailable", detail, { database: true });
  }
}

export function isDatabaseFault(error: unknown): error is ApiError {
  return isApiError(error) && error.problem.database === true;
}

/** Why manifests could not be had, in words that whoever sees the source may read. It has no `cause`, which may hold a secret. */
export class FetchError extends Error {
  override readonly name = "FetchError";
}
