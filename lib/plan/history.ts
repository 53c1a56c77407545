import { isHelm, releaseOf, type Release } from "../kinds/managers";
import { LAST_APPLIED } from "../manifest/bookkeeping";
import type { KubeObject } from "../manifest/identity";
import { isObject, textAt, type Json } from "../manifest/json";
import { parseJson } from "../manifest/json-text";
import { triggers, type Difference } from "./difference";
import type { Claim, Writer } from "./ownership";

/** The manifests that an object is known to have had, cleaned. */
export interface Records {
  /** Driftgate's own: the one that was last in sync or applied. */
  previous?: KubeObject | null;
  /** The one in Helm's release record. */
  recorded?: KubeObject | null;
  /** The one in the last-applied annotation. */
  lastApplied?: KubeObject | null;
}

/** The manifest that desired is compared with, to tell whether the manifest has moved. */
export interface History {
  manifest: KubeObject;
  /** Set if it is a deployer's record. That says nothing of what another deployer wrote. */
  speaksFor?: (writer: Writer) => boolean;
}

/** The strongest evidence that there is. Null if there is none. */
export function historyOf({ previous, recorded, lastApplied }: Records, claims: readonly Claim[]): History | null {
  if (previous) return { manifest: previous };
  if (recorded) return { manifest: recorded, speaksFor: ({ manager }) => isHelm(manager) };
  // Beside a partial manifest, the annotation may be that of the deployer which has the rest of the object.
  const isAnothers = claims.some(({ writer }) => writer.ownsLastApplied && writer.isSpared);
  return lastApplied && !isAnothers ? { manifest: lastApplied, speaksFor: (writer) => writer.ownsLastApplied } : null;
}

/** Anyone can write this annotation, and operators copy their owner's. One that is not of this object proves nothing. */
export function lastAppliedOf(observed: KubeObject | null): KubeObject | null {
  const text = textAt(observed, "metadata", "annotations", LAST_APPLIED);
  let applied: Json;
  try {
    applied = text === undefined ? null : parseJson(text);
  } catch {
    return null;
  }
  const isOfThis =
    isObject(applied) &&
    applied.kind === observed?.kind &&
    textAt(applied, "metadata", "name") === observed?.metadata.name;
  return isOfThis ? (applied as KubeObject) : null;
}

/**
 * The Helm release whose record could change a merge that had no previous manifest, if any. It could where something
 * triggers, or where Helm's fields have all passed to others, as in a restore, and some of them would stay.
 */
export function releaseToConsult(
  observed: KubeObject,
  claims: readonly Claim[],
  differences: readonly Difference[],
): Release | null {
  const release = releaseOf(observed);
  if (!release || differences.some(triggers)) return release;
  if (claims.some(({ writer }) => isHelm(writer.manager))) return null;
  return differences.some((field) => field.class === "foreign" && !field.onRecreate) ? release : null;
}
