import type { FieldPath, Step } from "../../manifest/field-path";
import type { KubeObject } from "../../manifest/identity";
import { entriesAt, equal, get, isObject, listAt, objectOf, type Json, type JsonObject } from "../../manifest/json";
import { keyText } from "../../manifest/json-text";
import { isSecret } from "../../manifest/secret";
import { findTexts, itemStep, keysOf } from "../locate";
import { claimsBelow, type Claim } from "../ownership";
import type { Shape } from "../shape";
import { align, type Partner } from "./read-values";
import { matchOf, parseTemplate, type Syntax, type Template } from "./template";

/** A place in a manifest, and what the live object has there. */
interface Position {
  path: FieldPath;
  observedPath: FieldPath;
  shape: Shape;
  claims: readonly Claim[];
  live: Json | undefined;
  /** The live object may have the place after all, in an item or under a key that could not be told from others. */
  isLost: boolean;
}

/** A text or a key that has placeholders. */
export interface Place extends Position {
  stated: string;
  template: Template;
  /** In an `encoded` place, the template is of the bytes that the base64 stands for. */
  as: "text" | "key" | "encoded";
}

export interface Surroundings {
  observed: KubeObject | null;
  shape: Shape;
  claims: readonly Claim[];
  syntax: Syntax;
}

const MAX_SPARE_KEYS = 200;

export const decode = (base64: string): string => Buffer.from(base64, "base64").toString("latin1");
export const encode = (bytes: string): string => Buffer.from(bytes, "latin1").toString("base64");

/** The manifest with what `visit` gives at each place, in an order that depends only on the arguments. */
export function mapPlaces(
  manifest: KubeObject,
  { observed, shape, claims, syntax }: Surroundings,
  visit: (place: Place) => Json | undefined,
): KubeObject {
  const below = (
    here: Position,
    step: Step,
    observedStep: Step,
    live: Json | undefined,
    isLost: boolean,
  ): Position => ({
    path: [...here.path, step],
    observedPath: [...here.observedPath, observedStep],
    shape: "field" in step ? here.shape.field(step.field) : here.shape.item(),
    claims: claimsBelow(here.claims, observedStep, here.shape.atomic),
    live,
    isLost: isLost || here.isLost,
  });

  function mapValue(value: Json, here: Position): Json | undefined {
    if (Array.isArray(value)) return mapItems(value, here);
    if (isObject(value)) return mapFields(value, here);
    if (typeof value !== "string") return value;
    const plain = parseTemplate(value, syntax);
    const isBytes = isSecret(manifest) && here.path.length === 2 && equal(here.path[0], { field: "data" });
    const template = plain ?? (isBytes ? parseTemplate(decode(value), syntax) : null);
    return template ? visit({ stated: value, template, as: plain ? "text" : "encoded", ...here }) : value;
  }

  function mapFields(object: JsonObject, here: Position): JsonObject {
    const spare = entriesAt(here.live).flatMap(([key]) => (Object.hasOwn(object, key) ? [] : key));
    const entries = Object.entries(object).map(([key, value]): [string, Json | undefined] => {
      const template = parseTemplate(key, syntax);
      const isRenamed = template !== null && get(here.live, key) === undefined;
      const namesakes = isRenamed ? namesakesOf(template, spare) : [];
      const field = namesakes.length === 1 ? (namesakes[0] ?? key) : key;
      const live = get(here.live, field);
      const child = below(here, { field }, { field }, live, namesakes.length > 1);
      const name =
        template && visit({ ...child, stated: key, template, as: "key", live: live === undefined ? live : field });
      return [typeof name === "string" ? name : key, mapValue(value, child)];
    });
    return objectOf(entries);
  }

  function mapItems(items: Json[], here: Position): Json[] {
    if (findTexts(items, (text) => parseTemplate(text, syntax) !== null).length === 0) return items;
    const liveItems = listAt(here.live);
    return partnersOf(items, liveItems, here.shape, syntax).flatMap((partner, index) => {
      const [item, live] = [items[index] as Json, typeof partner === "number" ? liveItems[partner] : undefined];
      const step = itemStep(here.shape, live ?? item);
      const observedStep = step ?? { index: typeof partner === "number" ? partner : liveItems.length + index };
      const mapped = mapValue(item, below(here, step ?? { index }, observedStep, live, partner === "lost"));
      return mapped === undefined ? [] : [mapped];
    });
  }

  return mapFields(manifest, {
    path: [],
    observedPath: [],
    shape,
    claims,
    live: observed ?? undefined,
    isLost: false,
  }) as KubeObject;
}

/** The live keys that a template may stand for. Past a few, none is singled out. */
function namesakesOf(template: Template, spare: string[]): string[] {
  return spare.length > MAX_SPARE_KEYS ? spare : spare.filter((key) => matchOf(template, key));
}

function partnersOf(items: Json[], live: Json[], list: Shape, syntax: Syntax): Partner[] {
  const templateOf = (value: Json | undefined): Template | null =>
    typeof value === "string" ? parseTemplate(value, syntax) : null;
  const fits = (value: Json | undefined, other: Json | undefined): boolean => {
    if (value === undefined || other === undefined) return value === undefined;
    if (Array.isArray(value)) return value.every((item, index) => fits(item, listAt(other)[index]));
    if (isObject(value)) return entriesAt(value).every(([key, child]) => fits(child, get(other, key)));
    const template = templateOf(value);
    return template ? matchOf(template, keyText(other)) !== null : equal(value, other);
  };
  const keys = keysOf(list);
  const fitsAt = (names: readonly string[], d: number, o: number): boolean =>
    names.every((name) => fits(get(items[d], name), get(live[o], name)));
  const isPlain = items.map((item) => findTexts(item, (text) => templateOf(text) !== null).length === 0);
  const [steps, liveSteps] = [items, live].map((side) => side.map((item) => itemStep(list, item) as Json));

  return align(items.length, live.length, {
    same: (d, o) =>
      keys.length > 0 ? equal(steps?.[d], liveSteps?.[o]) : (isPlain[d] ? fits : equal)(items[d], live[o]),
    signs: [
      (d, o) => fits(items[d], live[o]),
      (d, o) => get(items[d], "name") !== undefined && fitsAt(["name", ...keys], d, o),
      (d, o) => keys.length > 0 && fitsAt(keys, d, o),
    ],
    mayReplace: (d, o) => keys.length === 0 && fitsAt(["name"], d, o),
    mayMove: (d) => templateOf(items[d])?.literals.join("") !== "",
  });
}
