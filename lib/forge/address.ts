import type { FetchAccess } from "../config/fetch-access";
import { isUnder, urlOf } from "../config/prefixes";
import { FetchError } from "../model/error";
import type { PullRequestSettings, SecretPlace } from "../model/records";

/** Where a repository's pull requests are, and the token that may be sent there. */
export interface ForgeAddress {
  forge: PullRequestSettings["forge"];
  apiUrl: string;
  /** Such as `team/deploy`. */
  project: string;
  token: SecretPlace;
  /** The same for every source of the repository, over HTTPS or SSH. */
  repository: string;
}

/**
 * The token goes to an API under its credential's `url`, or else to the usual API of that `url`'s host, for a
 * repository under it. Anything else throws a `FetchError`.
 */
export function forgeAddress(
  { credentials }: Pick<FetchAccess, "credentials">,
  url: string,
  { forge, credential: name, apiUrl: declared }: PullRequestSettings,
): ForgeAddress {
  const credential = Object.hasOwn(credentials, name) ? credentials[name] : undefined;
  if (credential?.type !== "token")
    throw new FetchError(`driftgate.yaml has no token credential named ${JSON.stringify(name)}.`);
  const [source, home] = [urlOf(url), urlOf(credential.url)];
  const names =
    source?.pathname
      .replace(/(\.git)?\/?$/, "")
      .split("/")
      .filter(Boolean) ?? [];
  if (!source || names.length < 2) throw new FetchError("The source's `url` names no owner and repository.");

  // An SSH address says nothing of the web server's scheme and port.
  const origin = source.protocol === "ssh:" && source.hostname === home?.hostname ? home.origin : source.origin;
  const isServed = /^https?:/.test(origin) && isUnder(credential.url, `${origin}/${names.join("/")}`);
  const usual = isServed ? usualApi(forge, new URL(origin), names) : undefined;
  const apiUrl = declared === undefined ? usual : new URL(declared).href.replace(/\/+$/, "");
  const serves = `The credential ${JSON.stringify(name)} serves only`;
  if (apiUrl === undefined) throw new FetchError(`${serves} repositories under ${credential.url}.`);
  if (apiUrl !== usual && !isUnder(credential.url, apiUrl))
    throw new FetchError(`${serves} addresses under ${credential.url}, and \`apiUrl\` is not one.`);

  const project = forge === "gitlab" && source.protocol !== "file:" ? belowRoot(names, apiUrl) : lastTwo(names);
  return { forge, apiUrl, project, token: credential.token, repository: `${apiUrl} ${project}`.toLowerCase() };
}

function usualApi(forge: ForgeAddress["forge"], { origin, host }: URL, names: string[]): string {
  if (forge === "gitlab") return `${origin}/api/v4`;
  if (forge === "gitea") return [origin, ...names.slice(0, -2), "api/v1"].join("/");
  return host === "github.com" || host.endsWith(".ghe.com") ? `https://api.${host}` : `${origin}/api/v3`;
}

function lastTwo(names: string[]): string {
  return names.slice(-2).join("/");
}

/** GitLab's groups nest, so only its API's address tells them from a folder in which it is installed. */
function belowRoot(names: string[], apiUrl: string): string {
  const [path, root] = [`/${names.join("/")}`, new URL(apiUrl).pathname.replace(/api\/v4$/, "")];
  return path.slice(path.startsWith(root) ? root.length : 1);
}
