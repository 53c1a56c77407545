import type { SourceSettings } from "../api/contract";
import { ApiError } from "../api/error";
import { whyFixed } from "../api/source-rights";
import { duplicateCheck } from "../manifest/duplicates";
import type { KubeObject, ObjectRef } from "../manifest/identity";
import { ManifestError, type Manifest } from "../manifest/parse";
import type { StoredSource } from "../store/sources";
import { mapInSlices } from "../pace/give-way";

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

/** `place` resolves a manifest's namespace. */
export async function checkManifests(
  manifests: readonly Manifest[],
  place: (manifest: KubeObject) => ObjectRef,
): Promise<void> {
  const refuseDuplicate = duplicateCheck();
  try {
    await mapInSlices(manifests, ({ object, origin }) => {
      const ref = place(object);
      if (UNSTORABLE.test(Object.values(ref).join()))
        throw new ManifestError("The object's apiVersion, kind, namespace or name is not printable text.", origin);
      refuseDuplicate(ref, origin);
    });
  } catch (error) {
    throw error instanceof ManifestError ? new ApiError("invalid-manifest", error.message, { ...error.origin }) : error;
  }
}
