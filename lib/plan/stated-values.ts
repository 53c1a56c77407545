import type { FieldPath } from "../manifest/field-path";
import { identityOf, refOf, type KubeObject } from "../manifest/identity";
import { equal, type Json } from "../manifest/json";
import { canonicalJson } from "../manifest/json-text";
import { maskFor, type Mask } from "../manifest/secret";
import { hashedValue, isHashedValue } from "../rules/kept-value";

/** How rules name the values of one object. Null stands for no value. */
export interface StatedValues {
  /** The value itself, or a keyed hash of one that is masked or long. */
  state(path: FieldPath, value: Json | undefined): Json;
  is(stated: Json, path: FieldPath, value: Json | undefined): boolean;
  isMasked(path: FieldPath, value: Json): boolean;
}

/** A source's rules are read whole at every change, so a long text is not copied into them. */
const LONGEST_STATED = 1000;

/**
 * `others` are further versions of the object, which may say what is secret in it. Without `hash`, no rule can name a
 * masked value.
 */
export function statedValuesOf(
  object: KubeObject,
  others: readonly (KubeObject | null)[],
  hash?: (text: string) => string,
): StatedValues {
  let mask: Mask | undefined;
  const keysOf = (path: FieldPath): string[] => path.map((step) => ("field" in step ? step.field : ""));
  const isMasked = (path: FieldPath, value: Json): boolean =>
    !equal((mask ??= maskFor([object, ...others]))(keysOf(path), value), value);
  // Tied to the place, or someone could keep a guess in a Secret of their own and compare the two rules.
  const hashed = (path: FieldPath, value: Json): string | undefined =>
    hash && hashedValue(hash(canonicalJson([identityOf(refOf(object)), keysOf(path), value])));

  return {
    isMasked,
    state(path, value = null) {
      if (isMasked(path, value)) return hashed(path, value) ?? hashedValue("");
      const isPlain = canonicalJson(value).length <= LONGEST_STATED && !isHashedValue(value);
      return isPlain ? value : (hashed(path, value) ?? value);
    },
    is(stated, path, value = null) {
      if (isHashedValue(stated)) return stated === hashed(path, value);
      // Otherwise the verdict would tell a rule's author whether they had guessed a masked value.
      return equal(stated, value) && !isMasked(path, value);
    },
  };
}
