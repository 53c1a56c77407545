import { contentOf, withoutBookkeepingAnnotations } from "../../manifest/bookkeeping";
import { printPath, type FieldPath } from "../../manifest/field-path";
import type { KubeObject } from "../../manifest/identity";
import { equal } from "../../manifest/json";
import { printJson } from "../../manifest/json-text";
import { isSecret, mayBeSecret } from "../../manifest/secret";
import type { Difference } from "../difference";
import { findTexts } from "../locate";
import { decode, mapPlaces, type Surroundings } from "./places";
import { fillerOf, NO_SUBSTITUTION, NO_VAULT, resolvePlaces, syntaxOf, type Resolved } from "./resolve";
import { parseTemplate } from "./template";

interface FillInput extends Omit<Surroundings, "syntax"> {
  /** Both cleaned. */
  desired: KubeObject;
  previous: KubeObject | null;
  sealedNames?: readonly string[] | undefined;
  /** The manifest was rendered as its deployer would, so what looks like a variable in it is ordinary text. */
  isSubstituted?: boolean;
  /** Whether a deployer's labels and annotations show that it deploys the object. */
  conventions: boolean;
}

export interface Filled {
  /** The manifests, with the values that the live object shows for their placeholders. */
  desired: KubeObject;
  previous: KubeObject | null;
  /** The places that then agree with the live object. */
  differences: Difference[];
  /** The places that still have a placeholder, and so must not be written. */
  unfilled: { path: FieldPath; message: string }[];
}

const FILLED = "The manifest has a placeholder here, and the live object has what was filled in for it.";

/** Driftgate is not told what Flux or Argo CD put in a placeholder's place, so it reads that back from the live object. */
export function fillPlaceholders(input: FillInput): Filled {
  const { desired, previous, observed, claims, sealedNames, conventions } = input;
  const syntax = {
    sealedNames,
    unescapes: true,
    ...syntaxOf(desired),
    ...(input.isSubstituted && { noVariables: true }),
  };
  if (!holds(desired, (text) => parseTemplate(text, syntax) !== null))
    return { desired, previous, differences: [], unfilled: [] };

  const filler = fillerOf(claims, conventions ? [desired, observed] : []);
  const resolve = (unescapes: boolean): [Surroundings, ReturnType<typeof resolvePlaces>] => {
    const surroundings = { ...input, syntax: { ...syntax, unescapes } };
    return [surroundings, resolvePlaces({ desired, previous, filler }, surroundings)];
  };
  const escapes = filler === "flux" && !syntax.noVariables ? escapesIn(desired, observed) : "kept";
  let [surroundings, resolution] = resolve(escapes === "undone");
  if (escapes === "unknown" && resolution.isSubstituted) [surroundings, resolution] = resolve(true);

  const filledIn = (manifest: KubeObject, resolved: readonly Resolved[]): KubeObject => {
    let next = 0;
    return mapPlaces(manifest, surroundings, () => resolved[next++]?.value);
  };
  return {
    desired: filledIn(desired, resolution.desired),
    previous: previous && filledIn(previous, resolution.previous),
    differences: resolution.desired
      .filter(({ place, value }) => place.as !== "key" && value !== place.stated && equal(value, place.live))
      .map(({ place: { path, observedPath, stated, live } }) => ({
        ...{ path, observedPath, desiredPath: path, desired: stated, observed: live },
        ...{ class: "equivalent" as const, reason: FILLED, written: false },
      })),
    unfilled: resolution.desired.flatMap((resolved) => unfilledAt(resolved, mayBeSecret(desired))),
  };
}

function holds(object: KubeObject | null, test: (text: string) => boolean): boolean {
  if (!object) return false;
  return (
    findTexts(object, test).length > 0 ||
    (isSecret(object) && findTexts(object.data, (text) => test(decode(text))).length > 0)
  );
}

/** Flux makes `$` of `$$`, but only where it substitutes at all. */
function escapesIn(desired: KubeObject, observed: KubeObject | null): "kept" | "undone" | "unknown" {
  const live = observed && withoutBookkeepingAnnotations(contentOf(observed));
  const has = (object: KubeObject | null, part: string): boolean => holds(object, (text) => text.includes(part));
  if (has(live, "$$") && !has(desired, "$$$")) return "kept";
  const unescaped = new Set(printJson(live).match(/\$\(?\w+/g));
  const isUndone = (text: string): boolean =>
    text.includes("$${") || (text.match(/(?<=\$)\$\(?\w+/g) ?? []).some((name) => unescaped.has(name));
  return holds(desired, isUndone) ? "undone" : "unknown";
}

function unfilledAt({ place: { path }, unknown }: Resolved, isHidden: boolean): Filled["unfilled"] {
  if (!unknown) return [];
  const where = printPath(path);
  if (unknown.form === "hash") {
    const message = `${where} names an object that Kustomize generates from SOPS ciphertext, so its real name is not known.`;
    return [{ path, message }];
  }
  const optOut = unknown.form === "vault" ? `${NO_VAULT}: "true"` : `${NO_SUBSTITUTION}: disabled`;
  const message =
    `${where} has ${isHidden ? "a placeholder" : `the placeholder ${unknown.text}`} whose value the live object does not show. ` +
    `Nothing is written until Flux or Argo CD has filled it in. If it is ordinary text, annotate the manifest with ${optOut}.`;
  return [{ path, message }];
}
