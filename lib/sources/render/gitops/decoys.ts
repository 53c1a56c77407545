import { createHmac, randomBytes } from "node:crypto";
import type { KubeObject } from "../../../manifest/identity";
import { equal, isNumeric, isObject, objectOf, type Json } from "../../../manifest/json";
import type { Manifest } from "../../../manifest/parse";
import {
  noting,
  provenanceOf,
  replacedIn,
  valueIn,
  withoutProvenance,
  withProvenance,
} from "../../../manifest/provenance";
import { isSecret } from "../../../manifest/secret";
import { counterparts, placesThatDiffer } from "../helm/draws";
import { isName, isNamespace } from "../helm/standing";

/** With `twin`, it holds something from a Secret, and that is the same object as it is rendered from decoys. */
export interface Derived extends Manifest {
  twin?: KubeObject;
}

/** A value keeps its decoy, so that renderings from decoys can be remembered too. */
const DECOY_KEY = randomBytes(32);
const NOT_SHOWN = "Driftgate could not show that without showing the value.";

/** Other values of the same types. Switches and empty values stay, since they decide what is rendered at all. */
export function decoyOf(value: Json): Json {
  if (Array.isArray(value)) return value.map(decoyOf);
  if (isObject(value)) return objectOf(Object.entries(value).map(([key, child]) => [key, decoyOf(child)]));
  if (isNumeric(value)) return Number(value) === 0 ? value : Number(value) === 2 ? 3 : 2;
  if (typeof value !== "string" || ["", "0", "true", "false"].includes(value)) return value;
  return /^\d{1,15}$/.test(value) ? `${value.replace(/\d/g, (digit) => (digit === "1" ? "2" : "1"))}1` : unlike(value);
}

/** Has another length and, where the alphabet allows, none of its letters, so that any part of it differs too. */
function unlike(text: string): string {
  const letters = "abcdefghijklmnopqrstuvwxyz".split("").filter((letter) => !text.toLowerCase().includes(letter));
  const dice = createHmac("sha256", DECOY_KEY).update(text).digest();
  const roll = (turn: number, sides: number): number => dice.readUInt8(turn % dice.length) % sides;
  return Array.from(
    { length: text.length + 1 + roll(0, 7) },
    (_, at) => letters[roll(at + 1, letters.length)] ?? "~",
  ).join("");
}

/** The object with a decoy for each value that came from a Secret. */
export function twinOf({ object, twin }: Derived): KubeObject {
  const { secret = [] } = provenanceOf(object);
  return secret.reduce((rest, at) => {
    const value = valueIn(object, at);
    // A chart's own lookup gives the same in both renderings.
    return value !== undefined && equal(value, valueIn(rest, at)) ? replacedIn(rest, at, decoyOf(value)) : rest;
  }, twin ?? object);
}

/** Marks as secret whatever comes out otherwise from decoys. An object that cannot even be named is left out. */
export function markSecrets(real: Manifest[], fromDecoys: Manifest[]): { manifests: Derived[]; problems: string[] } {
  const twins = counterparts(real, fromDecoys);
  const problems = new Set<string>();
  const manifests = real.flatMap(({ object, origin }, index): Derived[] => {
    const twin = twins[index];
    const places = twin ? placesThatDiffer(withoutProvenance(object), twin.object) : [[]];
    if (!twin || places.some((at) => isName(at) || isNamespace(at) || at[0] === "kind" || at[0] === "apiVersion")) {
      problems.add(`In ${origin.file}, a Secret's value decides an object's name, or whether it exists. ${NOT_SHOWN}`);
      return [];
    }
    const own = places.filter(
      (at) => !(isSecret(object) && ["data", "stringData"].includes(at[0] as string) && at.length > 1),
    );
    // Even a line number can be made of a value.
    const where = { ...origin, document: 1, line: 1 };
    if (own.some((at) => valueIn(twin.object, at) === undefined || hasKeys(valueIn(object, at)))) {
      const { apiVersion, kind, metadata } = object;
      const bare = {
        apiVersion,
        kind,
        metadata: objectOf([
          ["name", metadata.name],
          ["namespace", metadata.namespace],
        ]),
      };
      const unknown = `Which fields it has depends on a Secret's value. ${NOT_SHOWN}`;
      return [{ object: withProvenance(bare as KubeObject, { unknown }), origin: where }];
    }
    if (own.length === 0) return [{ object, origin: where }];
    const secret = [...(provenanceOf(object).secret ?? []), ...own];
    return [{ object: noting(object, { secret }), origin: where, twin: twin.object }];
  });
  return { manifests, problems: [...problems] };
}

/** A mask hides values, but not keys. */
function hasKeys(value: Json | undefined): boolean {
  return Array.isArray(value) ? value.some(hasKeys) : isObject(value);
}
