import { z } from "zod";

export const argument = z
  .string()
  .min(1)
  .max(1000)
  .regex(/^(?!-)/, "This may not start with a hyphen")
  .regex(/^[^\x00-\x1f\x7f]*$/, "This may not hold control characters");
export const relativePath = argument.regex(/^(?!\/)/, "Give a relative path");

/** `git@host:path` as the `ssh://` address that it stands for. Undefined for a local path. */
export function remoteOf(address: string): URL | undefined {
  const full = address.includes("://") ? address : address.replace(/^([^/:]+):\/?/, "ssh://$1/");
  return URL.canParse(full) ? new URL(full) : undefined;
}

const HOLDS_SECRET =
  "The address may hold no user, password, token or query. Declare a credential in driftgate.yaml, and name it";

/** No message quotes the address, which may hold a password. */
function whyNotFetchable(address: string, schemes: string[], advice: string): string | null {
  // Before the address is understood, since a mistyped one would pass for a path, and be shown.
  if (/:[^/]*@/.test(address)) return HOLDS_SECRET;
  if (!/^[^/]*:/.test(address)) return schemes.includes("file:") ? null : advice;
  const url = remoteOf(address);
  if (!url || address.includes("::/") || /^\w+::/.test(address) || !schemes.includes(url.protocol)) return advice;
  if (url.password || (url.username && url.protocol !== "ssh:") || /[?#]/.test(address)) return HOLDS_SECRET;
  // A server may resolve these otherwise than we do, which would lead out of a credential's prefix.
  // GitLab has an escaped slash in a chart repository's address, and no git address needs one.
  const escapes = schemes.includes("oci:") ? /%(2e|5c|25)|\.\.%2f|%2f\.\./i : /%(2e|2f|5c|25)/i;
  if (escapes.test(address) || /[\\;\s]|[/:]\.\.?(\/|$)/.test(address))
    return "Write the address without dot segments or escapes";
  return url.hostname.startsWith("-") || url.username.startsWith("-") ? "A host may not start with a hyphen" : null;
}

function addressOf(schemes: string[], advice: string): z.ZodString {
  return argument.superRefine((address, context) => {
    const message = whyNotFetchable(address, schemes, advice);
    if (message !== null) context.addIssue({ code: "custom", message });
  });
}

const GIT = ["https:", "http:", "ssh:", "file:"];

export const repository = addressOf(GIT, "Use an https://, http://, ssh://, git@host:path or file:// address");
export const chartRepository = addressOf(["https:", "http:", "oci:"], "Use an https://, http:// or oci:// address");
/** The start of the addresses of repositories of any kind. */
export const prefix = addressOf(
  [...GIT, "oci:"],
  "Use an https://, http://, oci://, ssh://, git@host:path or file:// address",
);
