import { drawsIn, drawsOf, valueOfParts, withDraws } from "../manifest/drawn-text";
import { printPath } from "../manifest/field-path";
import type { KubeObject } from "../manifest/identity";
import { entriesAt, equal, get, isObject, listAt, textAt, type Json } from "../manifest/json";
import { provenanceOf, replacedIn, valueIn, type Drawn, type Place } from "../manifest/provenance";
import { align, type Partner } from "./placeholders/read-values";
import type { Problem } from "./types";

const REDRAWN = {
  basis: "The chart generates this value. It is drawn again, because what it was drawn for has changed.",
  item: "The chart generates this value. Its item cannot be told apart in the live list, so it is drawn again.",
  lost: "The chart generates part of this text. That part cannot be told apart in the live text, so it is drawn again.",
};

/** What another version of an object has for a drawn value. If it `isLost`, it may have one that cannot be singled out. */
interface Counterpart {
  value?: Json | undefined;
  isLost?: boolean;
}

/** A chart's manifest with the live values in place of those that it drew, and a warning of each that is drawn again. */
export function withStandingValues(
  manifest: KubeObject,
  observed: KubeObject | null,
  previous?: KubeObject | null,
): { manifest: KubeObject; problems: Problem[] } {
  const problems: Problem[] = [];
  let standing = manifest;
  const all = provenanceOf(manifest).drawn ?? [];
  for (const drawn of all) {
    const { at, parts, replaces } = drawn;
    const { value: live, isLost } = counterpartIn(observed, manifest, all, at);
    if (isLost) problems.push(warning(at, REDRAWN.item));
    if (live === undefined || live === "" || equal(live, valueIn(manifest, at))) continue;
    if (equal(live, replaces)) {
      problems.push(warning(at, REDRAWN.basis));
      continue;
    }
    const earlier = provenanceOf(previous).drawn?.find((other) => equal(other.at, at));
    const found = drawsIn(live, drawn, earlier);
    if (parts && drawsOf(parts).some((_, index) => found[index] === undefined))
      problems.push(warning(at, REDRAWN.lost));
    const isText = parts !== undefined || found[0] !== undefined;
    standing = replacedIn(standing, at, isText ? valueOfParts(withDraws(parts ?? ["", "", ""], found), drawn) : live);
  }
  return { manifest: standing, problems };
}

function warning(at: Place, message: string): Problem {
  const steps = at.map((step) =>
    typeof step === "string" ? { field: step } : typeof step === "number" ? { index: step } : { key: step },
  );
  return { severity: "warning", message, path: printPath(steps) };
}

/**
 * Follows a place of `object`, whose drawn values are `drawn`, in another version of it. A list's item may have moved
 * there, and what now has its position is another argument, or another user's password.
 */
export function counterpartIn(other: Json | undefined, object: Json, drawn: readonly Drawn[], at: Place): Counterpart {
  const turn = at.findIndex((step) => typeof step === "number");
  if (turn < 0) return { value: valueIn(other, at) };
  const [list, index] = [at.slice(0, turn), at[turn] as number];
  const [items, others] = [listAt(valueIn(object, list)), listAt(valueIn(other, list))];
  const inItems = items.map((_, position) => below(drawn, [...list, position]));
  const partner = partnersOf(items, others, inItems)[index];
  if (typeof partner !== "number") return { isLost: partner === "lost" };
  return counterpartIn(others[partner], items[index] ?? null, inItems[index] ?? [], at.slice(turn + 1));
}

function partnersOf(items: Json[], others: Json[], drawn: Drawn[][]): Partner[] {
  const isDrawn = (own: number): boolean => (drawn[own] ?? []).length > 0;
  const fixedTexts = (own: number): [string, Json][] =>
    entriesAt(items[own]).filter(([key, value]) => typeof value === "string" && !below(drawn[own], [key]).length);
  const isIn =
    (other: number) =>
    ([key, value]: [string, Json]): boolean =>
      get(others[other], key) === value;
  return align(items.length, others.length, {
    same: (own, other) => fits(items[own], others[other], []),
    signs: [
      (own, other) => fits(items[own], others[other], drawn[own] ?? []),
      (own, other) => fixedTexts(own).length > 0 && fixedTexts(own).every(isIn(other)),
      (own, other) => fixedTexts(own).some(isIn(other)),
    ],
    mayReplace: isDrawn,
    mayMove: (own) => !drawn[own]?.some((it) => it.at.length === 0 && isWhole(it)),
  });
}

/** Whether `other` has all of `value`, but for other draws. It may have more, as the server adds defaults. */
function fits(value: Json | undefined, other: Json | undefined, drawn: readonly Drawn[]): boolean {
  if (isObject(value))
    return entriesAt(value).every(([key, child]) => fits(child, get(other, key), below(drawn, [key])));
  if (Array.isArray(value))
    return value.every((item, index) => {
      const inItem = [...below(drawn, [index]), ...below(drawn, [{ name: textAt(item, "name") ?? "" }])];
      return fits(item, listAt(other)[index], inItem);
    });
  const [own] = drawn;
  if (!own) return equal(value, other);
  if (typeof value !== "string" || typeof other !== "string") return typeof value === typeof other;
  if (isWhole(own)) return value.length === other.length;
  return valueOfParts(withDraws(own.parts ?? [], drawsIn(other, own)), own) === other;
}

function isWhole({ parts = [] }: Drawn): boolean {
  return parts.every((part, index) => index % 2 === 1 || part === "");
}

function below(drawn: readonly Drawn[] | undefined, place: Place): Drawn[] {
  return (drawn ?? [])
    .filter(({ at }) => equal(at.slice(0, place.length), place))
    .map((each) => ({ ...each, at: each.at.slice(place.length) }));
}
