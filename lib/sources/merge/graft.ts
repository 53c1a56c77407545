import { randomBytes } from "node:crypto";
import { identityOf, type KubeObject } from "../../manifest/identity";
import { equal } from "../../manifest/json";
import type { Manifest } from "../../manifest/parse";
import { noting, provenanceOf, replacedIn, valueIn, withoutProvenance, type Place } from "../../manifest/provenance";
import { placeOf } from "../placement";
import { placesThatDiffer } from "../render/helm/draws";

export interface Renderings {
  /** The source's branch, as the source renders it. */
  base: readonly Manifest[];
  /** The same, and the merge, with stand-ins for what Secrets hold. */
  blindBase: readonly Manifest[];
  blindMerge: readonly Manifest[];
}

export interface Grafted {
  /** An object that the merge leaves alone is the base's own. */
  manifests: Manifest[];
  /** Those of them that put a value of their own where one from a Secret is. A plan would confirm a guess. */
  guesses: Manifest[];
}

/** The merge, with the base's real values wherever the two blind renderings agree. No value moves to another place. */
export function graft({ base, blindBase, blindMerge }: Renderings, namespace: string | undefined): Grafted {
  const keyOf = ({ object }: Manifest): string => identityOf(placeOf(object, namespace, true));
  const index = (manifests: readonly Manifest[]): Map<string, KubeObject> =>
    new Map(manifests.map((manifest) => [keyOf(manifest), manifest.object]));
  const [reals, blinds, merged] = [index(base), index(blindBase), index(blindMerge)];
  const guesses: Manifest[] = [];

  const manifests = blindMerge.flatMap((manifest): Manifest[] => {
    const { object, origin } = manifest;
    const [real, blind] = [reals.get(keyOf(manifest)), blinds.get(keyOf(manifest))];
    const isSame = blind !== undefined && equal(withoutProvenance(blind), withoutProvenance(object));
    if (!real) return isSame ? [] : [manifest];
    // What fails on a stand-in may hide a change, so it does not pass for the base's.
    const isGuessable = blind === real && provenanceOf(real).secret !== undefined;
    if (isSame && !isGuessable && equal(doubtsOf(real), doubtsOf(object))) return [{ object: real, origin }];
    const grafted = withRealValues(object, real, blind ?? real);
    const result = { object: grafted ?? object, origin };
    if (!grafted) guesses.push(result);
    return [result];
  });
  const unseen = base.filter((manifest) => !blinds.has(keyOf(manifest)) && !merged.has(keyOf(manifest)));
  return { manifests: [...manifests, ...unseen], guesses };
}

function doubtsOf(object: KubeObject): (string | null)[] {
  const { unknown = null, unrendered = null, from } = provenanceOf(object);
  return [unknown, unrendered, from ? identityOf(from) : null];
}

function withRealValues(merged: KubeObject, real: KubeObject, blind: KubeObject): KubeObject | null {
  const [own, known] = [provenanceOf(merged), provenanceOf(real)];
  const { secret = [] } = known;
  const isAmong = (places: Place[] | undefined, at: Place): boolean => (places ?? []).some((each) => equal(each, at));
  const agrees = (at: Place): boolean => equal(valueIn(merged, at), valueIn(blind, at));
  // Where the base was not rendered blind, agreeing with it would be the very guess.
  const isGuess = (at: Place): boolean => valueIn(merged, at) !== undefined && (blind === real || !agrees(at));
  const differing = placesThatDiffer(withoutProvenance(real), withoutProvenance(blind));
  const kept = blind === real ? [] : [...differing, ...secret].filter(agrees);

  let result = kept.reduce((rest, at) => replacedIn(rest, at, valueIn(real, at) ?? null), merged);
  for (const at of secret.filter(isGuess)) {
    const value = valueIn(merged, at);
    if (typeof value !== "string" || !isAmong(own.secret, at)) return null;
    // It is made from a Secret in a new way, as a checksum is, and so shows as changed whatever the live value is.
    result = replacedIn(result, at, value + randomBytes(4).toString("hex"));
  }
  return noting(result, {
    secret: [...secret, ...(own.secret ?? []).filter((at) => !isAmong(secret, at))],
    drawn: [
      ...(own.drawn ?? []).filter(({ at }) => !isAmong(kept, at) && !isAmong(secret, at)),
      ...(known.drawn ?? []).filter(({ at }) => isAmong(kept, at)),
    ],
  });
}
