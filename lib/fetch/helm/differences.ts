import { groupBy } from "../../manifest/group-by";
import { identityOf, refOf, type KubeObject } from "../../manifest/identity";
import { equal, get, isObject, textAt, type Json } from "../../manifest/json";
import type { Manifest } from "../../manifest/parse";
import type { Place } from "../../manifest/provenance";

/** For each manifest of one rendering, the same one in another: by its name, else by its turn in its template. */
export function counterparts(manifests: readonly Manifest[], others: readonly Manifest[]): (Manifest | undefined)[] {
  const nameOf = ({ object, origin }: Manifest): string => `${origin.file} ${identityOf(refOf(object))}`;
  const turnOf = ({ object, origin }: Manifest): string => `${origin.file} ${object.apiVersion} ${object.kind}`;
  const named = groupBy(others, nameOf);
  const sameName = manifests.map((manifest) => named.get(nameOf(manifest))?.shift());
  const left = groupBy([...named.values()].flat(), turnOf);
  return manifests.map((manifest, index) => sameName[index] ?? left.get(turnOf(manifest))?.shift());
}

/** Where an object has a value that another rendering of it does not: a scalar, or a part that is laid out otherwise. */
export function placesThatDiffer(object: KubeObject, other: KubeObject): Place[] {
  const places: Place[] = [];
  function visit(value: Json, theirs: Json | undefined, at: Place): void {
    if (equal(value, theirs)) return;
    if (isObject(value) && isObject(theirs)) {
      for (const [key, child] of Object.entries(value)) visit(child, get(theirs, key), [...at, key]);
    } else if (Array.isArray(value) && Array.isArray(theirs) && value.length === theirs.length) {
      const byName = new Map(theirs.map((item) => [textAt(item, "name"), item]));
      const names = new Set(value.map((item) => textAt(item, "name")));
      for (const [index, item] of value.entries()) {
        const name = textAt(item, "name");
        const isNamed = name !== undefined && names.size === value.length && byName.has(name);
        visit(item, isNamed ? byName.get(name) : theirs[index], [...at, isNamed ? { name } : index]);
      }
    } else places.push(at);
  }
  visit(object, other, []);
  return places;
}

export function isScalar(value: Json | undefined): boolean {
  return value !== undefined && (typeof value !== "object" || value === null);
}

/** For sets and maps. */
export function keyOfPlace(place: Place): string {
  return JSON.stringify(place);
}
