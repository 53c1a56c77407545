import type { KubeObject } from "../manifest/identity";
import { get, listAt, textAt, type Json } from "../manifest/json";
import { canonicalJson } from "../manifest/json-text";
import type { Difference } from "../plan/difference";
import type { FieldPath } from "../plan/field-path";
import { keyText } from "../plan/item-step";
import type { Vault } from "../store/vault";
import { subjectOf, type GatedWrite } from "./write";

/** How to tell from the live object whether a write has been made. Values are keyed hashes, so it may be stored. */
export type Outcome = { name: string } & (
  | { verb: "create" }
  | { verb: "delete"; uid: string }
  /** Whether its values were the live ones must not show in what becomes of it, so any next version counts as it. */
  | { verb: "blind-update"; version: string }
  | { verb: "update"; uid: string; places: { path: FieldPath; before: string; after: string }[] }
);

/** `overtaken`: it has not been made, and the object has moved so that it no longer can be. */
export type Progress = "made" | "not-made" | "overtaken";

export function outcomeOf(write: GatedWrite, triggering: readonly Difference[], vault: Vault): Outcome {
  const { metadata } = subjectOf(write);
  const [name, uid] = [metadata.name, textAt(metadata, "uid") ?? ""];
  if (write.verb === "create") return { verb: "create", name };
  if (write.verb === "delete") return { verb: "delete", name, uid };
  if (write.blind)
    return { verb: "blind-update", name, version: textAt(write.before.metadata, "resourceVersion") ?? "" };
  const places = triggering.map(({ path: whole }) => {
    // An index may name another item on each side, so a list without keys is one place.
    const cut = whole.findIndex((step) => "index" in step);
    const path = cut === -1 ? whole : whole.slice(0, cut);
    return { path, before: hashAt(write.before, path, vault), after: hashAt(write.after, path, vault) };
  });
  return { verb: "update", name, uid, places };
}

export function progressOf(outcome: Outcome, live: KubeObject | null, vault: Vault): Progress {
  if (outcome.verb === "create") return live ? "made" : "not-made";
  if (outcome.verb === "blind-update") return live?.metadata.resourceVersion === outcome.version ? "not-made" : "made";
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
