import type { KubeObject } from "../../manifest/identity";
import { equal, isObject, type Json } from "../../manifest/json";
import { provenanceOf, valueIn, withProvenance, type Place } from "../../manifest/provenance";

/** A patch may have replaced a drawn value, or moved a secret one. */
export function withProvenanceOf(before: KubeObject, after: KubeObject): KubeObject {
  const known = provenanceOf(before);
  const drawn = known.drawn?.filter(({ at }) => equal(valueIn(before, at), valueIn(after, at)));
  const secret = known.secret?.flatMap((at) => {
    const value = valueIn(before, at);
    return equal(value, valueIn(after, at)) ? [at] : placesOf(value, after, []);
  });
  return withProvenance(after, { ...known, drawn, secret });
}

function placesOf(wanted: Json | undefined, value: Json, at: Place): Place[] {
  if (equal(wanted, value)) return [at];
  const children = Array.isArray(value) ? [...value.entries()] : isObject(value) ? Object.entries(value) : [];
  return children.flatMap(([step, child]) => placesOf(wanted, child, [...at, step]));
}
