import { mapInSlices } from "../async/give-way";
import { conventionFor } from "../kinds/conventions";
import { phasesOf } from "../kinds/hooks";
import { identityOf, type KubeObject, type ObjectRef } from "../manifest/identity";
import { duplicateCheck } from "../manifest/origin";
import { ManifestError, type Manifest } from "../manifest/parse";
import { ApiError } from "../model/error";
import type { SourceSettings } from "../model/records";
import { whyFixed } from "../model/source-rights";
import { hasManifests, isDiscovered } from "../model/source-types";
import type { StoredSource } from "../store/sources";
import { placeOf } from "./placement";

export const NAMESPACE_NAME = /^[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?$/;
/** Control characters and lone surrogates. A database would give back another name, and so address another object. */
const UNSTORABLE = /[\p{Cc}\p{Cs}]/u;

export function checkSettings({ type, cluster, namespace }: SourceSettings, connected: string): void {
  if (isDiscovered({ type }))
    throw new ApiError("invalid-request", "Driftgate makes discovered sources itself. Start it with --discover.");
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

export function checkTypeChange(before: StoredSource | undefined, settings: SourceSettings): void {
  if (!before || hasManifests(before) === hasManifests(settings)) return;
  const why = "A gate cannot become another type of source, nor the reverse";
  throw new ApiError("invalid-request", `${why}. Delete ${before.name} first.`);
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
      if (phasesOf(object).length === 0) refuseDuplicate(ref, origin);
    });
  } catch (error) {
    throw error instanceof ManifestError ? new ApiError("invalid-manifest", error.message, { ...error.origin }) : error;
  }
}

/**
 * Charts give a hook the name of another hook, or of an ordinary object that it stands in for until the install. That is
 * no duplicate. Of hooks that are not run, which `isIdle` tells, the ordinary object stays, or else the first.
 */
export function withoutRepeatedHooks(
  manifests: readonly Manifest[],
  namespace?: string,
  isIdle: (hook: KubeObject) => boolean = () => true,
): Manifest[] {
  const hooks = new Set(manifests.filter(({ object }) => conventionFor(["hook"], object) !== null && isIdle(object)));
  if (hooks.size === 0) return [...manifests];
  const keyOf = ({ object }: Manifest): string => identityOf(placeOf(object, namespace, true));
  const taken = new Set(manifests.filter((manifest) => !hooks.has(manifest)).map(keyOf));
  return manifests.filter((manifest) => {
    if (!hooks.has(manifest)) return true;
    const isFirst = !taken.has(keyOf(manifest));
    taken.add(keyOf(manifest));
    return isFirst;
  });
}
