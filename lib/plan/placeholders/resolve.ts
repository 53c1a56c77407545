import { DEPLOYER_MARKS } from "../../kinds/managers";
import { printPath, type FieldPath } from "../../manifest/field-path";
import type { KubeObject } from "../../manifest/identity";
import { entriesAt, get, isObject, textAt, type Json } from "../../manifest/json";
import { keyText } from "../../manifest/json-text";
import { mayBeSecret } from "../../manifest/secret";
import type { Claim } from "../ownership";
import { decode, encode, mapPlaces, type Place, type Surroundings } from "./places";
import { readValues, type Reading, type Value } from "./read-values";
import { isBare, textOf, variableIn, type Placeholder, type Syntax } from "./template";

interface Manifests {
  desired: KubeObject;
  previous: KubeObject | null;
  filler: "flux" | "argo" | undefined;
}

export interface Resolved {
  place: Place;
  /** What the manifest means there. Undefined for an empty value that the API server did not store. */
  value: Json | undefined;
  /** The first placeholder that is still in `value`, and is no ordinary text. */
  unknown: Placeholder | undefined;
}

type Read = Reading & { place: Place; isScript: boolean; isOwn: (variable: string) => boolean };

export const NO_SUBSTITUTION = "kustomize.toolkit.fluxcd.io/substitute";
export const NO_VAULT = "avp.kubernetes.io/ignore";
const LONGEST_VALUE = 500;

/** Decides for each placeholder of two manifests whether it is ordinary text, has a known value, or has an unknown one. */
export function resolvePlaces(
  { desired, previous, filler }: Manifests,
  surroundings: Surroundings,
): { desired: Resolved[]; previous: Resolved[]; isSubstituted: boolean } {
  const isHidden = mayBeSecret(desired);
  const earlier = previous ? readPlaces(previous, surroundings) : [];
  const earlierAt = new Map(earlier.map((read) => [idOf(read.place), read]));
  const reads = readPlaces(desired, surroundings).map((read) => withHistory(read, earlierAt.get(idOf(read.place))));

  // Driftgate's own write can take the last field from the deployer, and with it the only sign of that.
  const isDeployed =
    filler !== undefined ||
    earlier.some((read) => read.fits && read.place.claims.some(({ writer }) => writer.isSelf) && showsValue(read));
  const isSubstituted = isDeployed && reads.some(showsValue);
  const isVerbatim = reads.some(({ place, values }) =>
    place.template.placeholders.some(({ text }, index) => values[index]?.text === text),
  );
  const keyOf = (place: Place, { text }: Placeholder): string => `${isHidden ? compartmentOf(place) : ""} ${text}`;
  const known = new Map<string, Map<string, Json>>();
  for (const { place, values } of reads.filter(({ place }) => !isEdited(place) && !place.shape.isQuantity)) {
    for (const [index, placeholder] of place.template.placeholders.entries()) {
      const { how, text } = values[index] as Value;
      if (how !== "exact" || text === placeholder.text) continue;
      const typed = typeof place.live !== "string" && isBare(place.template) ? place.live : text;
      const seen = known.get(keyOf(place, placeholder)) ?? new Map<string, Json>();
      known.set(keyOf(place, placeholder), seen.set(text, seen.get(text) ?? typed ?? text));
    }
  }

  function valueOf(
    { place, values, fits, isScript, isOwn }: Read,
    placeholder: Placeholder,
    index: number,
  ): Json | undefined {
    const here = values[index] as Value;
    const mayBeText = !isMeant(placeholder, place);
    if (here.text === placeholder.text) return here.text;
    if (mayBeText && (!isDeployed || (!isSubstituted && isOwn(variableIn(placeholder.text))))) return placeholder.text;
    if (here.how === "split" && !isEdited(place)) return here.text;
    const [value, rival] = known.get(keyOf(place, placeholder))?.values() ?? [];
    // A variable has one value, so with two, the text around one of them has changed.
    if (value !== undefined) return rival === undefined ? value : undefined;
    if (here.text !== undefined) return fits && isEdited(place) ? undefined : here.text;
    // Argo CD substitutes only through a plugin, and a script has variables of its own.
    const isLikelyText = isVerbatim || (here.how === "new" && (filler === "argo" || isScript));
    return mayBeText && !isSubstituted && isLikelyText ? placeholder.text : undefined;
  }

  function resolve(read: Read): Resolved {
    const { place } = read;
    const { template, live, stated } = place;
    const values = template.placeholders.map((placeholder, index) => valueOf(read, placeholder, index));
    const texts = values.map((value) => (value === undefined ? undefined : keyText(value)));
    const text = textOf(template, texts);
    const isFilled = texts.some((value, index) => value !== template.placeholders[index]?.text);
    // The server respells a quantity, and stores no empty value, though it records who applied one.
    const isUnstored =
      live === undefined && isBare(place.template) && place.claims.some(({ fields }) => fields !== "all");
    const isRespelt =
      live !== undefined && place.shape.isQuantity && !isEdited(place) && !read.fits && isUnmoved(place);
    if (live === stated || text === liveTextOf(place) || (isFilled && (isUnstored || isRespelt)))
      return { place, value: live, unknown: undefined };
    const value =
      place.as === "encoded" ? encode(text) : place.as === "text" && isBare(place.template) ? values[0] : text;
    return { place, value: value ?? text, unknown: template.placeholders[values.indexOf(undefined)] };
  }
  const isUnmoved = (place: Place): boolean => (earlierAt.get(idOf(place))?.place ?? place).stated === place.stated;

  return { desired: reads.map(resolve), previous: earlier.map(resolve), isSubstituted };
}

function readPlaces(manifest: KubeObject, surroundings: Surroundings): Read[] {
  const reads: Read[] = [];
  const environment = new Set(environmentOf(manifest));
  mapPlaces(manifest, surroundings, (place) => {
    const live = liveTextOf(place);
    const absent: Value = { how: place.isLost ? "lost" : "new" };
    const reading =
      live === undefined
        ? { fits: false, values: place.template.placeholders.map(() => absent) }
        : readValues(place.template, live, mayBeSecret(manifest));
    const assigned = holdsScript(place) ? assignedIn(place) : null;
    const isOwn = (variable: string): boolean =>
      assigned !== null && (assigned.has(variable) || environment.has(variable));
    reads.push({ place, isScript: assigned !== null, isOwn, ...reading });
    return place.stated;
  });
  return reads;
}

/**
 * Text that the manifest dropped beside a placeholder would pass for part of its value. So the earlier template says
 * what the values are, unless the present one explains as much of the live text: then it has been deployed since.
 */
function withHistory(read: Read, earlier: Read | undefined): Read {
  if (!earlier?.fits) return read;
  const explained = ({ place }: Read): number => place.template.literals.join("").length;
  const isDeployedSince = read.fits && explained(read) >= explained(earlier);
  const { placeholders } = earlier.place.template;
  const indexes = new Map(placeholders.map(({ text }, index) => [text, index]));
  const atDefault = placeholders.filter(({ text }, index) => defaultIn(text) === earlier.values[index]?.text);
  const defaults = new Map(atDefault.map(({ text }) => [variableIn(text), defaultIn(text)]));

  const values = read.place.template.placeholders.map(({ text }, index): Value => {
    const here = read.values[index] as Value;
    // The live value is the default that the manifest has just changed, so it may or may not stay.
    const isOldDefault = here.text !== undefined && defaults.get(variableIn(text)) === here.text;
    if (isOldDefault && !indexes.has(text) && ![undefined, here.text].includes(defaultIn(text))) return { how: "lost" };
    const before = earlier.values[indexes.get(text) ?? -1];
    return !isDeployedSince && before?.how === "exact" ? before : here;
  });
  return { ...read, values };
}

function defaultIn(placeholder: string): string | undefined {
  return /^\$\{\w+:?[=-](.*)\}$/.exec(placeholder)?.[1];
}

/** Whether the live object has something else where the manifest has a variable that is not a script's own. */
function showsValue({ place, values, isOwn }: Read): boolean {
  return place.template.placeholders.some(
    ({ text, form }, index) =>
      form === "variable" && ![undefined, text].includes(values[index]?.text) && !isOwn(variableIn(text)),
  );
}

/** A value moves only between places that are masked alike, or a manifest could copy a Secret's value into a label. */
function compartmentOf(place: Place): string {
  return place.as === "encoded" ? "data" : idOf(place);
}

function idOf({ as, observedPath }: Place): string {
  return `${as} ${printPath(observedPath)}`;
}

function liveTextOf({ live, as }: Place): string | undefined {
  if (live === undefined) return undefined;
  return as === "encoded" ? decode(keyText(live)) : keyText(live);
}

/** Whoever edits a part of an atomic value comes to own all of it, which says nothing of its other parts. */
function isEdited({ claims, as }: Place): boolean {
  const byHand = claims.filter(({ writer, fields }) => writer.role === "hand" && fields !== "all");
  return as !== "key" && byHand.length > 0 && byHand.length === claims.length;
}

/** What the manifest's own annotations say about its placeholders. */
export function syntaxOf({ metadata }: KubeObject): Syntax {
  const marked = (key: string): string | undefined =>
    (textAt(metadata, "annotations", key) ?? textAt(metadata, "labels", key))?.toLowerCase();
  const vault = marked(NO_VAULT) === "true" ? "none" : marked("avp.kubernetes.io/path") ? "keys" : "paths";
  return { noVariables: marked(NO_SUBSTITUTION) === "disabled", vault };
}

/** The deployer that may have filled in variables, by the object's managers or by its marks on one of `marked`. */
export function fillerOf(
  claims: readonly Claim[],
  marked: readonly (KubeObject | null)[],
): "flux" | "argo" | undefined {
  const keys = marked.flatMap((object) =>
    ["labels", "annotations"].flatMap((map) => entriesAt(object, "metadata", map).map(([key]) => key)),
  );
  return (["flux", "argo"] as const).find((deployer) => {
    const { manager, key } = DEPLOYER_MARKS[deployer];
    return claims.some(({ writer }) => manager.test(writer.manager)) || keys.some((each) => key.test(each));
  });
}

/** Whether it can be nothing but a placeholder, whoever deploys the object. */
function isMeant({ form, text }: Placeholder, { stated, template, path, as }: Place): boolean {
  if (as === "encoded" && isBare(template)) return true;
  if (form !== "variable" || /^ARGOCD_(APP|ENV)_/.test(variableIn(text))) return true;
  return (
    (fieldAt(path, -1) === "image" && /[cC]ontainers$/.test(listOfItemAt(path, -2))) ||
    (/^\$\{\w+:=/.test(text) && as === "text" && stated.length < LONGEST_VALUE && !/\s/.test(stated))
  );
}

function holdsScript({ template, path }: Place): boolean {
  const isCommand = ["command", "args"].includes(listOfItemAt(path, -1)) && /\s/.test(textOf(template));
  return isCommand || textOf(template).startsWith("#!") || /\.(ba)?sh$/.test(fieldAt(path, -1));
}

/** The variables that a script sets itself. */
function assignedIn(script: Place): Set<string> {
  const set = /\b(\w+)=(?!"?\$\{\1\b)|\b(?:for|read(?: -\w+)?) (\w+)/g;
  const names = [...textOf(script.template).matchAll(set)].map(([, assigned, bound]) => assigned ?? bound ?? "");
  return new Set(names);
}

/** The variables that the containers of an object are given. */
function environmentOf(value: Json | undefined): string[] {
  if (Array.isArray(value)) return value.flatMap(environmentOf);
  if (!isObject(value)) return [];
  const env = get(value, "env");
  return Array.isArray(env)
    ? env.flatMap((item) => textAt(item, "name") ?? [])
    : Object.values(value).flatMap(environmentOf);
}

/** The name at this place of a path, counted from its end. Empty unless a field is there. */
function fieldAt(path: FieldPath, place: number): string {
  const step = path.at(place);
  return step && "field" in step ? step.field : "";
}

/** The name of the list whose item is at this place of a path. Empty unless an item is there. */
function listOfItemAt(path: FieldPath, place: number): string {
  return fieldAt(path, place) === "" ? fieldAt(path, place - 1) : "";
}
