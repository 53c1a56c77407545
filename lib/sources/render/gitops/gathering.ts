import { conventionFor } from "../../../kinds/conventions";
import { describeRef, identityOf, type KubeObject, type ObjectRef } from "../../../manifest/identity";
import { equal, omit } from "../../../manifest/json";
import type { Manifest } from "../../../manifest/parse";
import { noting, provenanceOf, withoutProvenance } from "../../../manifest/provenance";
import type { HeldManifest } from "../recipe";
import type { Derived } from "./decoys";
import type { Derivation } from "./derivation";

/** An object in the place that it has among all that the folder gives. */
export interface Gathered extends Derived {
  ref: ObjectRef;
  from?: ObjectRef;
  /** How many objects lie between it and the folder. */
  depth: number;
  /** It is left from an earlier load, since what it comes from cannot be rendered now. */
  isLeft?: true;
}

interface Parts {
  roots: readonly Manifest[];
  /** By the identity of the object that each is of. */
  derivations: ReadonlyMap<string, Derivation>;
  /** The same, for what the source holds. */
  held: ReadonlyMap<string, HeldManifest[]>;
  place: (object: KubeObject) => ObjectRef;
}

/** Each object once, by identity, from the folder's own down. An object is followed once, so a circle ends. */
export function gather({ roots, derivations, held, place }: Parts): Map<string, Gathered> {
  const world = new Map<string, Gathered>();
  function add(item: Gathered): void {
    const id = identityOf(item.ref);
    const first = world.get(id);
    world.set(id, first ? oneOf(first, item) : item);
  }

  for (const root of roots) add({ ...root, ref: place(root.object), depth: 0 });
  // A map's iterator also visits what is added meanwhile.
  for (const [id, { ref: from, depth: above }] of world) {
    const { manifests = [], problems = [] } = derivations.get(id) ?? {};
    const depth = above + 1;
    for (const manifest of manifests) add({ ...manifest, ref: place(manifest.object), from, depth });
    if (problems.length === 0) continue;
    const unknown = `It comes from ${describeRef(from)}, which could not be rendered, so what it should be is not known.`;
    for (const { manifest, file } of held.get(id) ?? []) {
      const object = noting(manifest, { unknown, unrendered: undefined });
      add({ object, origin: { file, document: 1, line: 1 }, ref: place(object), from, depth, isLeft: true });
    }
  }
  return world;
}

function oneOf(first: Gathered, second: Gathered): Gathered {
  const { depth } = first;
  // The folder's own object is then a controller's to write, as when Flux deploys the folder that it was started from.
  if (!first.from) return second.isLeft ? { ...first, from: second.from } : { ...second, depth };
  if (second.isLeft || isHook(second)) return first;
  if (first.isLeft || isHook(first)) return { ...second, depth };
  if (!second.from || equal(substanceOf(first), substanceOf(second))) return first;
  const [one, other] = [first.from, second.from].map(describeRef);
  const unknown = `${one === other ? `${one} gives it twice` : `Both ${one} and ${other} deploy it`}, and the two differ.`;
  return provenanceOf(first.object).unknown ? first : { ...first, object: noting(first.object, { unknown }) };
}

function isHook({ object }: Gathered): boolean {
  return conventionFor(["hook"], object) !== null;
}

function substanceOf({ object }: Gathered): KubeObject {
  return { ...withoutProvenance(object), metadata: omit(object.metadata, ["namespace"]) } as KubeObject;
}
