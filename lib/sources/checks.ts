import type { SourceSettings } from "../api/contract";
import { ApiError } from "../api/error";
import { whyFixed } from "../api/source-rights";
import { refOf } from "../manifest/identity";
import { ManifestError, refuseDuplicates, type Manifest } from "../manifest/parse";
import type { StoredSource } from "../store/sources";

export const NAMESPACE_NAME = /^[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?$/;
/** Control characters and lone surrogates. A database would give back another name, and so address another object. */
const UNSTORABLE = /[\p{Cc}\p{Cs}]/u;

export function checkSettings({ cluster, namespace }: SourceSettings, connected: string): void {
  if (cluster !== undefined && cluster !== connected) {
    const names = `${JSON.stringify(cluster)}. This server has ${JSON.stringify(connected)}`;
    throw new ApiError("invalid-request", `There is no cluster named ${names}.`);
  }
  if (namespace && !NAMESPACE_NAME.test(namespace)) {
    throw new ApiError("invalid-request", "A namespace has up to 63 lower-case letters, digits and hyphens.");
  }
}

/** A declared source's settings are its file's to change. */
export function checkAuthority(source: StoredSource | undefined, declaredIn: string | null): void {
  const why = source && declaredIn === null ? whyFixed(source) : null;
  if (why !== null) throw new ApiError("forbidden", why);
}

/** Takes manifests whose namespaces are resolved. */
export function checkManifests(placed: readonly Manifest[]): void {
  try {
    const odd = placed.find(({ object }) => UNSTORABLE.test(Object.values(refOf(object)).join()));
    if (odd)
      throw new ManifestError("The object's apiVersion, kind, namespace or name is not printable text.", odd.origin);
    refuseDuplicates(placed);
  } catch (error) {
    throw error instanceof ManifestError ? new ApiError("invalid-manifest", error.message, { ...error.origin }) : error;
  }
}
