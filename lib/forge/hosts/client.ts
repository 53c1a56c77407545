import { z } from "zod";
import { pause } from "../../async/pause";
import { readSecret } from "../../config/credentials";
import { FetchError } from "../../model/error";
import type { ForgeAddress } from "../address";

const TIMEOUT_MS = 30_000;
const MOST_PAGES = 100;
/** What GitHub asks for when a limit names no time. */
const USUAL_WAIT_MS = 60_000;
const LONGEST_WAIT_MS = 60 * 60_000;
/** GitHub allows 80 writes a minute, and asks for a second between them. */
const WRITE_GAP_MS = { github: 1000, gitlab: 0, gitea: 0 };

/** Its message holds nothing that the host said. `status` is null if no answer came. */
export class ForgeError extends Error {
  constructor(
    message: string,
    readonly status: number | null,
    /** Set by a rate limit: nothing may be asked before this time. */
    readonly notBefore?: number,
  ) {
    super(message);
  }

  /** Whether any other call would fail too. */
  get isGeneral(): boolean {
    return this.status === null || this.status === 401 || this.notBefore !== undefined;
  }
}

/** Calls one host's API, and no other address: it follows no redirect and no link. */
export class Client {
  #wroteAt = 0;

  /** `holds` says whether this replica still leads. */
  constructor(
    private readonly address: ForgeAddress,
    private readonly signal: AbortSignal,
    private readonly holds: () => boolean = () => true,
  ) {}

  async get<Value>(path: string, schema: z.ZodType<Value>): Promise<Value> {
    return parse(path, await this.#send("GET", path), schema);
  }

  /** Every page, or those up to one that `isLast`. `path` ends in a query. */
  async list<Item>(path: string, schema: z.ZodType<Item>, isLast?: (page: Item[]) => boolean): Promise<Item[]> {
    const items: Item[] = [];
    for (let page = 1; page <= MOST_PAGES; page++) {
      const reply = await this.#send("GET", `${path}&page=${page}`);
      const found = parse(path, reply, z.array(schema));
      items.push(...found);
      const hasNext = reply.headers.get("link")?.includes('rel="next"') === true || !!reply.headers.get("x-next-page");
      if (!hasNext || isLast?.(found)) return items;
    }
    throw new ForgeError(`${withoutQuery(path)} has more than the limit of ${MOST_PAGES} pages.`, 200);
  }

  async write(method: "POST" | "PATCH" | "PUT" | "DELETE", path: string, body?: object): Promise<void> {
    await pause(Math.max(this.#wroteAt + WRITE_GAP_MS[this.address.forge] - Date.now(), 0), this.signal);
    this.#wroteAt = Date.now();
    await this.#send(method, path, body);
  }

  async #send(method: string, path: string, body?: object): Promise<Reply> {
    const { apiUrl, token } = this.address;
    const timeout = AbortSignal.timeout(TIMEOUT_MS);
    let reply: Reply;
    try {
      const authorization = `Bearer ${await readSecret(token)}`;
      if (!this.holds()) throw new FetchError("Another replica is taking over.");
      const response = await fetch(apiUrl + path, {
        method,
        body: body && JSON.stringify(body),
        headers: { authorization, accept: JSON_TYPE, "content-type": JSON_TYPE, "user-agent": "driftgate" },
        redirect: "manual",
        cache: "no-store",
        signal: AbortSignal.any([this.signal, timeout]),
      });
      reply = { status: response.status, headers: response.headers, text: await response.text() };
    } catch (error) {
      this.signal.throwIfAborted();
      if (error instanceof FetchError) throw new ForgeError(error.message, null);
      const code = (error as { cause?: NodeJS.ErrnoException }).cause?.code ?? "no answer";
      throw new ForgeError(`${apiUrl} cannot be reached (${timeout.aborted ? "it took too long" : code}).`, null);
    }
    if (reply.status >= 200 && reply.status < 300) return reply;
    throw refusal(`${method} ${withoutQuery(path)}`, reply);
  }
}

const JSON_TYPE = "application/json";

interface Reply {
  status: number;
  headers: Headers;
  text: string;
}

function withoutQuery(path: string): string {
  return path.replace(/\?.*/, "");
}

function parse<Value>(path: string, { status, text }: Reply, schema: z.ZodType<Value>): Value {
  try {
    return schema.parse(JSON.parse(text));
  } catch {
    const advice = "Check `forge` and `apiUrl`.";
    throw new ForgeError(`The git host's answer to GET ${withoutQuery(path)} was not understood. ${advice}`, status);
  }
}

function refusal(call: string, reply: Reply): ForgeError {
  const { status } = reply;
  const waitMs = waitOf(reply);
  if (waitMs !== undefined) {
    const notBefore = Date.now() + Math.min(Math.max(waitMs, 1000), LONGEST_WAIT_MS);
    const until = `${new Date(notBefore).toISOString().slice(11, 19)} UTC`;
    return new ForgeError(`The git host's rate limit is reached. Driftgate waits until ${until}.`, status, notBefore);
  }
  return new ForgeError(`The git host answered ${call} with status ${status}.${adviceFor(status)}`, status);
}

/** Undefined unless the answer is a rate limit. */
function waitOf({ status, headers, text }: Reply): number | undefined {
  if (status !== 403 && status !== 429) return undefined;
  const after = headers.get("retry-after");
  if (after !== null) return Number(after) * 1000 || Date.parse(after) - Date.now() || 0;
  if (headers.get("x-ratelimit-remaining") === "0")
    return Number(headers.get("x-ratelimit-reset")) * 1000 - Date.now() || USUAL_WAIT_MS;
  // Only its body, which links to the page on rate limits, tells GitHub's secondary limit from a missing permission.
  return status === 429 || /rate.limit/i.test(text) ? USUAL_WAIT_MS : undefined;
}

function adviceFor(status: number): string {
  if (status === 401) return " The token is wrong, or has expired.";
  if (status === 403) return " Check the token's scopes, and what its account may do in the repository.";
  if (status === 404) return " Check `apiUrl`, and that the token can see the repository.";
  return status < 400 ? " Redirects are not followed. If the repository has moved, change the source's `url`." : "";
}
