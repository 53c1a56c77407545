import { mayBeCredential, tellingOf } from "../manifest/credential-names";
import type { KubeObject } from "../manifest/identity";
import { entriesAt, isObject, textAt, type Json } from "../manifest/json";
import { noting, type Place } from "../manifest/provenance";
import { foldStringData, isSecret } from "../manifest/secret";

/** A short password, or one that is a plain word, would be found in names and images that have nothing to do with it. */
const DISTINCTIVE = /^(?![a-z]{1,15}$).{8,}$/s;

/** Notes where a release's other objects repeat a credential from one of its Secrets, so that plans mask it there too. */
export function markingBorrowed(manifests: readonly KubeObject[]): (manifest: KubeObject) => KubeObject {
  const credentials = manifests.filter(isSecret).flatMap((secret) =>
    entriesAt(foldStringData(secret), "data").flatMap(([key, encoded]) => {
      const value = typeof encoded === "string" && tellingOf(key) ? Buffer.from(encoded, "base64").toString() : "";
      return DISTINCTIVE.test(value) && mayBeCredential(key, value) ? [value] : [];
    }),
  );
  return (manifest) => {
    if (credentials.length === 0 || isSecret(manifest)) return manifest;
    const places = placesOf(manifest, credentials) ?? [];
    const secret = places.filter(([first, second]) => first !== "metadata" || second === "annotations");
    return secret.length > 0 ? noting(manifest, { secret }) : manifest;
  };
}

/** Undefined for none, which is nearly always so. */
function placesOf(value: Json | undefined, credentials: readonly string[]): Place[] | undefined {
  if (typeof value === "string") return credentials.some((each) => value.includes(each)) ? [[]] : undefined;
  let found: Place[] | undefined;
  if (Array.isArray(value)) {
    for (const [index, item] of value.entries())
      for (const place of placesOf(item, credentials) ?? []) {
        const name = textAt(item, "name");
        const isNamed = name !== undefined && value.filter((other) => textAt(other, "name") === name).length === 1;
        (found ??= []).push([isNamed ? { name } : index, ...place]);
      }
  } else if (isObject(value)) {
    for (const key in value)
      for (const place of placesOf(value[key], credentials) ?? []) (found ??= []).push([key, ...place]);
  }
  return found;
}
