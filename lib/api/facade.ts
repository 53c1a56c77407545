import type { Change, Identity } from "../model/records";
import type { Credentials, ProviderSignIn } from "./credentials";
import type { OPERATIONS, Parsed, Route } from "./operations";

/**
 * All that `app` may ask of `lib`: a method for each operation, and what it takes to tell who is asking. An operation
 * checks the caller's rights itself, returns masked data, and fails with an `ApiError`.
 */
export type Facade = { [R in Route as IdOf<R>]: (call: Call<R>) => Promise<Result<R>> } & {
  /** The origin that people use, where a proxy hides it from the server. */
  readonly publicUrl: string | undefined;
  readonly provider: ProviderSignIn | undefined;
  identify(credentials: Credentials): Promise<Identity | null>;
  isReady(): Promise<boolean>;
  /** Logs a failure that the caller is not shown, under the reference that they are given. */
  logFailure(error: unknown, context: { reference: string; route: string }): void;
};

type Contract<R extends Route> = (typeof OPERATIONS)[R];

export type IdOf<R extends Route> = Contract<R>["id"];

/** What an operation is called with. A GET that answers with JSON takes no `Exchange`, so that pages can call it. */
export type Call<R extends Route> = (Contract<R> extends { role: "anyone" } ? unknown : { caller: Identity }) & {
  [Part in keyof Contract<R> & ("params" | "query" | "body")]: Parsed<R, Part>;
} & ([R, Contract<R>] extends [`GET ${string}`, { response: object }] ? unknown : Exchange);

export type Result<R extends Route> =
  Contract<R> extends { response: infer Response }
    ? Response extends "events"
      ? AsyncIterable<Change>
      : Response extends "file"
        ? Download
        : Parsed<R, "response">
    : unknown;

/** The HTTP request that a call came in, and the headers of its answer. */
export interface Exchange {
  credentials: Credentials;
  /** Where the caller reached this server, for links and cookies. */
  origin: string;
  headers: Headers;
  signal: AbortSignal;
  /** Sent with a successful answer. */
  responseHeaders: Headers;
}

export interface Download {
  name: string;
  /** The media type. */
  type: string;
  text: string | ReadableStream<Uint8Array>;
}

// Next evaluates a module once per bundle, so the one facade lives on globalThis.
const SLOT = Symbol.for("driftgate.facade");
const slots = globalThis as { [SLOT]?: Facade };

export function installFacade(installed: Facade): void {
  slots[SLOT] = installed;
}

export function facade(): Facade {
  const installed = slots[SLOT];
  if (!installed) throw new Error("The engine is not running. Start Driftgate with `driftgate serve` or `npm start`.");
  return installed;
}
