import { printPath } from "../manifest/field-path";
import { groupOf, refOf, type KubeObject, type ObjectRef } from "../manifest/identity";
import { isObject, omit, type JsonObject } from "../manifest/json";
import { holdsCiphertext } from "../manifest/stand-ins";
import { listOf } from "../text/wording";
import { findTexts } from "./locate";
import { matchOf, NAME_HASH, parseTemplate } from "./placeholders/template";

/** The engine asks about a manifest at every change of its live object. */
const reasons = new WeakMap<JsonObject, string | null>();

/** Why nothing may be written from a manifest: SOPS encrypted a part of it, or its name is still to be filled in. */
export function whyOnlyStandsIn(manifest: JsonObject): string | null {
  if (!reasons.has(manifest)) reasons.set(manifest, reasonFor(manifest));
  return reasons.get(manifest) ?? null;
}

function reasonFor(manifest: JsonObject): string | null {
  const hasRecord = isObject(manifest.sops);
  const sealed = findTexts(hasRecord ? omit(manifest, ["sops"]) : manifest, holdsCiphertext).map(printPath);
  if (sealed.length > 0) return `SOPS encrypted ${listOf(sealed)}, and Driftgate never writes ciphertext.`;
  if (hasRecord) return "Its sops field says that SOPS encrypted it, and Driftgate never writes ciphertext.";
  const ref = refOf(manifest as KubeObject);
  const open = (["name", "namespace"] as const).find((part) => parseTemplate(ref[part] ?? ""));
  return open ? `metadata.${open} has a placeholder, so it is not known which object is meant.` : null;
}

/** Whether Kustomize made the name from ciphertext. Flux decrypts first, and so gives the object another. */
export function hasSealedName(manifest: KubeObject): boolean {
  const isGenerated = ["Secret", "ConfigMap"].includes(manifest.kind) && NAME_HASH.test(manifest.metadata.name);
  return isGenerated && findTexts(manifest, holdsCiphertext).length > 0;
}

/** Whether the manifest does not tell which live object it is for. */
export function isUnidentified(manifest: KubeObject): boolean {
  const { apiVersion, kind, namespace, name } = refOf(manifest);
  const isOpen = (part: string): boolean => holdsCiphertext(part) || parseTemplate(part) !== null;
  return [apiVersion, kind, namespace ?? "", name].some(isOpen) || hasSealedName(manifest);
}

/** Whether an unidentified manifest may be that of this object. */
export function mayStandFor(manifest: KubeObject, object: ObjectRef): boolean {
  const ref = refOf(manifest);
  const sealedNames = hasSealedName(manifest) ? [ref.name] : [];
  const mayBe = (part: string, real: string): boolean => {
    const template = parseTemplate(part, { sealedNames });
    return holdsCiphertext(part) || (template ? matchOf(template, real) !== null : part === real);
  };
  return (
    (holdsCiphertext(ref.apiVersion) || groupOf(ref.apiVersion) === groupOf(object.apiVersion)) &&
    mayBe(ref.kind, object.kind) &&
    mayBe(ref.name, object.name) &&
    (ref.namespace === null || object.namespace === null || mayBe(ref.namespace, object.namespace))
  );
}
