import type { Json } from "../json";
import { ManifestError, type Origin } from "../origin";

export const MIB = 1024 * 1024;

export const MAX_BYTES = 128 * MIB;
export const MAX_OBJECTS = 100_000;
export const MAX_DOCUMENTS = 1_000_000;
export const MAX_DEPTH = 100;
export const MAX_VALUES = 10_000_000;
/** These two are several times what a cluster stores of an object. */
export const MAX_OBJECT_LENGTH = 8 * MIB;
export const MAX_OBJECT_VALUES = 250_000;

export const TOO_LARGE = "The input is larger than the limit of 128 MiB.";
export const TOO_MANY = "The input holds more than the limit of 100,000 objects.";
export const TOO_MANY_DOCUMENTS = "The input holds more than the limit of 1,000,000 documents, empty ones included.";
export const TOO_MANY_VALUES = "The input holds more than the limit of 10,000,000 values.";
export const OBJECT_TOO_LARGE = "An object is larger than the limit of 8 MiB or 250,000 values.";
export const TOO_DEEP = `Values are nested deeper than the limit of ${MAX_DEPTH} levels.`;

/**
 * Makes a check for the documents of one text. Aliases share memory when parsed but are written out in full
 * everywhere else, so all the documents together may expand to four times the text, plus 4 MiB.
 */
export function expansionCheck(textLength: number): (value: Json, origin: Origin) => void {
  let allowance = Math.min(4 * textLength, MAX_BYTES) + 4 * MIB;
  let values = 0;

  return function check(value: Json, origin: Origin, depth: number = 0): void {
    allowance -= typeof value === "string" ? value.length + 1 : 1;
    if (allowance < 0)
      throw new ManifestError("Aliases expand past the limit of four times the input plus 4 MiB.", origin);
    if (++values > MAX_VALUES) throw new ManifestError(TOO_MANY_VALUES, origin);
    if (depth > MAX_DEPTH) throw new ManifestError(TOO_DEEP, origin);
    if (typeof value === "number" && !Number.isFinite(value)) {
      throw new ManifestError("This document holds an infinite or undefined number. Quote it if it is text.", origin);
    }
    if (Array.isArray(value)) {
      for (const item of value) check(item, origin, depth + 1);
    } else if (typeof value === "object" && value !== null) {
      for (const [key, item] of Object.entries(value)) {
        allowance -= key.length;
        check(item, origin, depth + 1);
      }
    }
  };
}

/** The parsers stop early by what the text shows. This sees an object whole, with its aliases written out. */
export function refuseLargeObject(object: Json, origin: Origin): void {
  let [length, values] = [0, 0];
  (function weigh(value: Json): void {
    if (typeof value === "string") length += value.length;
    if (++values > MAX_OBJECT_VALUES || length > MAX_OBJECT_LENGTH) throw new ManifestError(OBJECT_TOO_LARGE, origin);
    if (Array.isArray(value)) value.forEach(weigh);
    else if (typeof value === "object" && value !== null) {
      for (const key in value) {
        length += key.length;
        weigh(value[key] as Json);
      }
    }
  })(object);
}
