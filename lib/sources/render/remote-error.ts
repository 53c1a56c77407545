import { FetchError } from "../../model/error";

/** `denied`: the server wants other credentials. `invalid`: a wrong digest, a damaged archive, a limit passed. */
export type RemoteFault = "not-allowed" | "unreachable" | "not-found" | "denied" | "invalid";

export class RemoteError extends FetchError {
  constructor(
    readonly code: RemoteFault,
    message: string,
    /** For `not-allowed`: what to add under `remotes`. */
    readonly prefixes: readonly string[] = [],
  ) {
    super(message);
  }
}

export function isNotAllowed(error: unknown): error is RemoteError {
  return error instanceof RemoteError && error.code === "not-allowed";
}

/** One error for all of these addresses. */
export function notAllowed(prefixes: readonly string[]): RemoteError {
  const distinct = [...new Set(prefixes)].sort();
  const which = distinct.length === 1 ? "this address" : "these addresses";
  const lines = distinct.map(
    (prefix) => `\n  - ${/^[\w/][\w.:/@~+%-]*[^:]$/.test(prefix) ? prefix : JSON.stringify(prefix)}`,
  );
  const message = `Driftgate may not fetch from ${which}. To allow it, add to driftgate.yaml:\nremotes:${lines.join("")}`;
  return new RemoteError("not-allowed", message, distinct);
}

/** Works on each item in turn. It goes on past addresses that are not allowed, so that one error names them all. */
export async function gathering<Item>(items: Iterable<Item>, work: (item: Item) => Promise<unknown>): Promise<void> {
  const prefixes: string[] = [];
  for (const item of items) {
    try {
      await work(item);
    } catch (error) {
      if (!isNotAllowed(error)) throw error;
      prefixes.push(...error.prefixes);
    }
  }
  if (prefixes.length > 0) throw notAllowed(prefixes);
}
