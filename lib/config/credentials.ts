import { readFile } from "node:fs/promises";
import { FetchError } from "../model/error";
import type { DeclaredCredentials, SecretPlace } from "../model/records";
import type { FetchAccess } from "./fetch-access";
import { isUnder } from "./prefixes";

type Credential = DeclaredCredentials[string];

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
  if (!isUnder(credential.url, repository))
    throw new FetchError(`The credential ${JSON.stringify(name)} serves only repositories under ${credential.url}.`);
  return credential as Extract<Credential, { type: Type }>;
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

/** A token as an HTTP header can carry it. `origin` names where it came from, as the error must not quote it. */
export function parseToken(text: string, origin: string): string {
  const token = text.trim();
  if (!/^[!-~]+$/.test(token)) throw new Error(`${origin} must hold one token, of printable ASCII with no spaces.`);
  return token;
}
