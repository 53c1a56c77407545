import { randomBytes } from "node:crypto";
import type { IncomingMessage, ServerResponse } from "node:http";
import { isSharePath } from "./share-paths";

const FIXED = {
  "x-content-type-options": "nosniff",
  "x-frame-options": "DENY",
  // Not `no-referrer`, under which a browser may send `Origin: null` to its own server.
  "referrer-policy": "same-origin",
  "cross-origin-opener-policy": "same-origin",
  "cross-origin-resource-policy": "same-origin",
};

/** A share link's address is its whole secret. Its page only reads, so it can do without an `Origin`. */
const SHARED = { ...FIXED, "referrer-policy": "no-referrer", "x-robots-tag": "noindex, nofollow" };

export function setSecurityHeaders(request: IncomingMessage, response: ServerResponse): void {
  const policy = [
    "default-src 'none'",
    `script-src 'nonce-${randomBytes(16).toString("base64")}' 'strict-dynamic'`,
    // Monaco positions every line with an inline style.
    "style-src 'self' 'unsafe-inline'",
    "img-src 'self' data:",
    "font-src 'self'",
    "connect-src 'self'",
    "worker-src 'self'",
    "base-uri 'none'",
    "form-action 'self'",
    "frame-ancestors 'none'",
  ].join("; ");

  // Next takes its scripts' nonce from the request, so whatever the client sent there must go.
  request.headers["content-security-policy"] = policy;
  delete request.headers["content-security-policy-report-only"];
  response.setHeader("content-security-policy", policy);
  const headers = isSharePath(request.url ?? "") ? SHARED : FIXED;
  for (const [name, value] of Object.entries(headers)) response.setHeader(name, value);
}
