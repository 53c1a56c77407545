import { existsSync } from "node:fs";
import { readFile, realpath } from "node:fs/promises";
import { dirname, isAbsolute, join, relative, sep } from "node:path";
import { remoteOf, type GitCredentials, type SecretPlace } from "../model/records";
import { FetchError } from "../model/error";

/** What driftgate.yaml lets sources use. */
export interface FetchAccess {
  roots: string[];
  credentials: GitCredentials;
}

export const NO_ACCESS: FetchAccess = { roots: [], credentials: {} };

type Credential = GitCredentials[string];

/** The credential of that name, if it is of one of `types` and serves that repository. */
export function credentialFor<Type extends Credential["type"]>(
  { credentials }: FetchAccess,
  name: string,
  type: Type,
  repository: string,
): Extract<Credential, { type: Type }> {
  const credential = Object.hasOwn(credentials, name) ? credentials[name] : undefined;
  if (credential?.type !== type)
    throw new FetchError(`driftgate.yaml has no ${type} credential named ${JSON.stringify(name)}.`);
  if (!serves(remoteOf(credential.url), remoteOf(repository)))
    throw new FetchError(`The credential ${JSON.stringify(name)} serves only repositories under ${credential.url}.`);
  return credential as Extract<Credential, { type: Type }>;
}

function serves(prefix: URL | undefined, url: URL | undefined): boolean {
  if (!prefix || !url || prefix.protocol !== url.protocol || prefix.host !== url.host) return false;
  if (prefix.username !== "" && prefix.username !== url.username) return false;
  const folder = ({ pathname }: URL): string => `${pathname.replace(/(\.git)?\/?$/, "")}/`;
  return folder(url).startsWith(folder(prefix));
}

/** Read at each use, so that a rotated file needs no restart. */
export async function readSecret(place: SecretPlace): Promise<string> {
  const text = "env" in place ? process.env[place.env] : await readFile(place.file, "utf8").catch(() => undefined);
  const secret = text?.replaceAll("\r\n", "\n").trim();
  if (secret) return secret;
  throw new FetchError(
    "env" in place ? `The variable ${place.env} is not set.` : `The file ${place.file} is empty or cannot be read.`,
  );
}

/**
 * The real path of a local folder, and the root that rendering it may not leave. A declared source needs no configured
 * root: its own is then its git checkout, or else the folder.
 */
export async function locate(
  { roots }: FetchAccess,
  path: string,
  declared: boolean,
): Promise<{ root: string; real: string }> {
  if (!isAbsolute(path)) throw new FetchError("Give the folder's absolute path.");
  const found = (each: string): Promise<string | undefined> => realpath(each).catch(() => undefined);
  const real = await found(path);
  const realRoots = (await Promise.all(roots.map(found))).filter((root) => root !== undefined);
  const root = real && realRoots.sort().find((each) => isWithin(each, real));
  if (real && (root || declared)) return { root: root ?? checkoutOf(real) ?? real, real };
  if (declared) throw new FetchError(`There is no folder at ${path}.`);
  // One answer for missing and forbidden, so that nobody can explore the server's disk.
  const allowed =
    roots.length > 0 ? `They are ${roots.join(", ")}.` : "It has none: add `roots`, or declare the source there.";
  throw new FetchError(`${path} is not a folder under the roots in driftgate.yaml. ${allowed}`);
}

function checkoutOf(folder: string): string | undefined {
  if (existsSync(join(folder, ".git"))) return folder;
  return dirname(folder) === folder ? undefined : checkoutOf(dirname(folder));
}

export function isWithin(folder: string, path: string): boolean {
  const way = relative(folder, path);
  return way !== ".." && !way.startsWith(`..${sep}`) && !isAbsolute(way);
}

/** A token as an HTTP header can carry it. `origin` names where it came from, as the error must not quote it. */
export function parseToken(text: string, origin: string): string {
  const token = text.trim();
  if (!/^[!-~]+$/.test(token)) throw new Error(`${origin} must hold one token, of printable ASCII with no spaces.`);
  return token;
}
