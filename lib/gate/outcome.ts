import { fieldsPath, isWithin, type FieldPath } from "../manifest/field-path";
import type { KubeObject } from "../manifest/identity";
import { get, listAt, textAt, type Json } from "../manifest/json";
import { canonicalJson, keyText } from "../manifest/json-text";
import { subjectOf, type Difference, type GatedWrite } from "../plan";
import type { Held } from "../store/gated";
import type { Vault } from "../store/vault";

/** What a write replaces. `generation` is given only if the write would move it. */
interface Base {
  version: Json;
  generation: Json;
}

/** How to tell from the live object whether a write has been made. Values are keyed hashes, so it may be stored. */
export type Outcome = { name: string; base: Base } & (
  | { verb: "create" }
  | { verb: "delete"; uid: string }
  /** Whether its values were the live ones must not show in what becomes of it, so any next version counts as it. */
  | { verb: "blind-update" }
  | { verb: "update"; uid: string; places: { path: FieldPath; before: string; after: string }[] }
);

/** `overtaken`: it has not been made, and the object has moved so that it no longer can be. */
export type Progress = "made" | "not-made" | "overtaken";

export function outcomeIn({ outcome }: Held): Outcome {
  return JSON.parse(outcome) as Outcome;
}

export function outcomeOf(write: GatedWrite, triggering: readonly Difference[], vault: Vault): Outcome {
  const { metadata } = subjectOf(write);
  const [name, uid] = [metadata.name, textAt(metadata, "uid") ?? ""];
  const base = baseOf(write, triggering);
  if (write.verb === "create") return { verb: "create", name, base };
  if (write.verb === "delete") return { verb: "delete", name, base, uid };
  if (write.blind) return { verb: "blind-update", name, base };
  const places = triggering.map(({ path: whole }) => {
    // An index may name another item on each side, so a list without keys is one place.
    const cut = whole.findIndex((step) => "index" in step);
    const path = cut === -1 ? whole : whole.slice(0, cut);
    return { path, before: hashAt(write.before, path, vault), after: hashAt(write.after, path, vault) };
  });
  return { verb: "update", name, base, uid, places };
}

function baseOf({ before, after }: GatedWrite, triggering: readonly Difference[]): Base {
  const [was = null, next] = [before, after].map((object) => get(object, "metadata", "generation"));
  // A request to scale does not show that the generation will move.
  const moves = was !== next || triggering.some(({ path }) => isWithin(path, fieldsPath("spec")));
  return { version: get(before, "metadata", "resourceVersion") ?? null, generation: moves ? was : null };
}

/** Of an object that does not show the write: whether that is because it was never stored, and not since undone. */
export function wasNeverStored({ verb, base }: Outcome, object: KubeObject | null): boolean {
  if (!object) return false;
  const { resourceVersion, generation } = object.metadata;
  return (
    verb === "delete" ||
    resourceVersion === base.version ||
    (base.generation !== null && generation === base.generation)
  );
}

export function progressOf(outcome: Outcome, live: KubeObject | null, vault: Vault): Progress {
  if (outcome.verb === "create") return live ? "made" : "not-made";
  if (outcome.verb === "blind-update") return wasNeverStored(outcome, live) ? "not-made" : "made";
  const isSame = live?.metadata.uid === outcome.uid;
  if (outcome.verb === "delete") return isSame && !live.metadata.deletionTimestamp ? "not-made" : "made";
  if (!isSame) return "overtaken";
  const now = outcome.places.map(({ path }) => hashAt(live, path, vault));
  if (outcome.places.every(({ after }, index) => after === now[index])) return "made";
  return outcome.places.every(({ before }, index) => before === now[index]) ? "not-made" : "overtaken";
}

/** It needs no schema, since a stored object spells out its keys' defaults. */
function hashAt(object: KubeObject, path: FieldPath, vault: Vault): string {
  const found = path.reduce((here: Json | undefined, step) => {
    if ("field" in step) return get(here, step.field);
    if ("index" in step) return listAt(here)[step.index];
    const isIt = (item: Json): boolean =>
      "value" in step
        ? keyText(item) === step.value
        : Object.entries(step.key).every(([name, text]) => keyText(get(item, name) ?? text) === text);
    return listAt(here).find(isIt);
  }, object);
  return vault.hash(canonicalJson(found ?? null));
}
