import type { Json } from "../manifest/json";
import type { FieldPath } from "./field-path";

const NOWHERE: readonly FieldPath[] = [];

/** Where a text or a key passes the test, with list items by position. It runs for every object, and seldom finds any. */
export function findTexts(value: Json | undefined, test: (text: string) => boolean): readonly FieldPath[] {
  if (typeof value === "string") return test(value) ? [[]] : NOWHERE;
  if (typeof value !== "object" || value === null) return NOWHERE;
  let found: FieldPath[] | undefined;
  if (Array.isArray(value)) {
    for (let index = 0; index < value.length; index++)
      for (const path of findTexts(value[index], test)) (found ??= []).push([{ index }, ...path]);
  } else {
    for (const field in value)
      for (const path of test(field) ? [[]] : findTexts(value[field], test)) (found ??= []).push([{ field }, ...path]);
  }
  return found ?? NOWHERE;
}
