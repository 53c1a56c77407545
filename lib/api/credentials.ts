import { parse, serialize } from "cookie";
import { ApiError } from "./error";
import type { Credentials, Site } from "./facade";

type HeaderReader = Pick<Headers, "get">;

export function credentialsOf(headers: HeaderReader, site: Site): Credentials {
  return {
    token: /^Bearer +(.+)$/i.exec(headers.get("authorization") ?? "")?.[1],
    session: parse(headers.get("cookie") ?? "")[site.cookieName],
  };
}

/** The origin at which the caller reached this server. `request.url` will not do: Next puts its own host there. */
export function originOf(headers: HeaderReader, site: Site): string {
  const scheme = headers.get("x-forwarded-proto") === "https" ? "https" : "http";
  return site.publicUrl ?? `${scheme}://${headers.get("host") ?? "localhost"}`;
}

/**
 * Refuses a request that another origin's page made. SameSite is not enough, as it trusts sibling subdomains and other
 * ports. Browsers name the origin of every request that is not a GET or HEAD, so such a one is refused if it names none.
 */
export function checkOrigin({ method, headers }: Pick<Request, "method" | "headers">, site: Site): void {
  const origin = headers.get("origin");
  const own = originOf(headers, site);
  if (origin === null ? ["GET", "HEAD"].includes(method) : origin === own) return;
  throw new ApiError(
    "cross-origin",
    `Sessions work only from ${own}. If Driftgate is behind a proxy, set its public URL. Scripts use a bearer token.`,
  );
}

/** A `Set-Cookie` value. It is Lax, not Strict, so that a review link in a chat message opens signed in. */
export function sessionCookie(value: string, expires: Date, headers: HeaderReader, site: Site): string {
  const secure = originOf(headers, site).startsWith("https:");
  return serialize(site.cookieName, value, { path: "/", httpOnly: true, sameSite: "lax", secure, expires });
}
