import { parse, serialize } from "cookie";
import { ApiError } from "../model/error";

/** Next hides the socket, so the HTTP server puts the client's address here, over whatever was sent. */
export const ADDRESS_HEADER = "x-driftgate-client";

export const CALLBACK_PATH = "/sign-in/callback";
export const FLOW_LIFETIME_MS = 15 * 60_000;

/** All that the sign-in page says of a failure. Nothing that the provider or an address holds is ever shown. */
export const SIGN_IN_FAILURES = {
  unavailable: "The sign-in provider cannot be reached. Try again shortly.",
  expired: "That sign-in took too long, or began in another browser. Try again.",
  refused: "The provider did not confirm who you are. If it happens again, the server's log has the cause.",
  "no-role": "You have no role in Driftgate. Ask an admin to give you or your group one.",
  "no-groups":
    "You are in too many groups for the provider to send them. Ask an admin: the server's log has the remedy.",
  "too-many": "Too many attempts have failed. Try again in a few minutes.",
} as const;
export type SignInFailure = keyof typeof SIGN_IN_FAILURES;

export interface Credentials {
  token?: string;
  session?: string;
  /** Where they came from, by which failed attempts are counted. */
  address: string;
}

export interface NewSession {
  session: string;
  expiresAt: Date;
}

export interface ProviderSignIn {
  label: string;
  /** Where to send the browser, which must keep `flow` until it returns. Null if the provider is out of reach. */
  begin(redirectUri: string, next: string): Promise<{ url: string; state: string; flow: string } | null>;
  /** `search` is the query with which the browser came back. */
  finish(
    flow: string | undefined,
    search: string,
    address: string,
  ): Promise<{ next: string } & (NewSession | { failure: SignInFailure })>;
}

type HeaderReader = Pick<Headers, "get">;

/** The origin at which the caller reached this server. `request.url` will not do: Next puts its own host there. */
export function originOf(headers: HeaderReader, publicUrl: string | undefined): string {
  const scheme = headers.get("x-forwarded-proto") === "https" ? "https" : "http";
  return publicUrl ?? `${scheme}://${headers.get("host") ?? "localhost"}`;
}

export function credentialsOf(headers: HeaderReader, origin: string): Credentials {
  return {
    token: /^Bearer +(.+)$/i.exec(headers.get("authorization") ?? "")?.[1],
    session: parse(headers.get("cookie") ?? "")[cookieNameAt(origin, "session")],
    address: headers.get(ADDRESS_HEADER) ?? "unknown",
  };
}

/**
 * Refuses a request that another origin's page made. SameSite is not enough, as it trusts sibling subdomains and other
 * ports. Browsers name the origin of all but GET and HEAD requests, so any other with a cookie has to name one.
 */
export function checkOrigin({ method, headers }: Pick<Request, "method" | "headers">, origin: string): void {
  const named = headers.get("origin");
  const mayNameNone = ["GET", "HEAD"].includes(method) || credentialsOf(headers, origin).session === undefined;
  if (named === null ? mayNameNone : named === origin) return;
  throw new ApiError(
    "cross-origin",
    `Only pages at ${origin} may make this request. If Driftgate is behind a proxy, start it with --public-url.`,
  );
}

/** A `Set-Cookie` value. It is Lax, not Strict, so that a review link in a chat message opens signed in. */
export function sessionCookie(origin: string, session: string, expires: Date): string {
  return cookieAt(origin, "session", session, expires);
}

/** A sign-in that is under way. Each has a cookie of its own, so that several tabs can sign in at once. */
export function flowCookie(origin: string, state: string, flow: string, expires: Date): string {
  return cookieAt(origin, `flow-${state}`, flow, expires);
}

export function flowOf(headers: HeaderReader, origin: string, state: string): string | undefined {
  return /^[\w-]+$/.test(state) ? parse(headers.get("cookie") ?? "")[cookieNameAt(origin, `flow-${state}`)] : undefined;
}

function cookieAt(origin: string, purpose: string, value: string, expires: Date): string {
  const secure = isSecure(origin);
  return serialize(cookieNameAt(origin, purpose), value, {
    path: "/",
    httpOnly: true,
    sameSite: "lax",
    secure,
    expires,
  });
}

/** Ports share a host's cookies, so the name tells them apart. `__Host-` keeps sibling subdomains from setting it. */
function cookieNameAt(origin: string, purpose: string): string {
  const port = /:(\d+)$/.exec(origin)?.[1];
  return `${isSecure(origin) ? "__Host-" : ""}driftgate-${purpose}${port ? `-${port}` : ""}`;
}

function isSecure(origin: string): boolean {
  return origin.startsWith("https:");
}
