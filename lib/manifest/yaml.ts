import yaml from "js-yaml";
import type { Json, Scalar } from "./json";
import { integerOf } from "./json-text";

const NULL = /^(?:~|null|Null|NULL|)$/;
const TRUE = /^(?:y|Y|yes|Yes|YES|true|True|TRUE|on|On|ON)$/;
const FALSE = /^(?:n|N|no|No|NO|false|False|FALSE|off|Off|OFF)$/;
const INTEGER = /^[-+]?(?:0x[\da-f]{1,64}|0b[01]{1,64}|0o?[0-7]{1,64}|0|[1-9]\d{0,19})$/i;
const DECIMAL = /^[-+]?(?:\.\d+|\d+(?:\.\d*)?)(?:e[-+]?\d+)?$/i;
const NOT_FINITE = /^(?:[-+]?\.(?:inf|Inf|INF)|\.(?:nan|NaN|NAN))$/;

const FIRST_LETTER = "A".charCodeAt(0);
const LONGEST_KEYWORD = "false".length;

function withoutSeparators(text: string): string {
  return /^[-+.\d]/.test(text) ? text.replaceAll("_", "") : "";
}

/** Every key and plain value is tried as each type. Nearly all begin with a letter, as no number does. */
function isWord(text: string): boolean {
  return text.charCodeAt(0) >= FIRST_LETTER;
}

function readBoolean(text: string): boolean | undefined {
  if (text.length > LONGEST_KEYWORD) return undefined;
  if (TRUE.test(text)) return true;
  return FALSE.test(text) ? false : undefined;
}

function readInteger(text: string): number | bigint | undefined {
  if (isWord(text)) return undefined;
  const digits = withoutSeparators(text);
  if (!INTEGER.test(digits)) return undefined;
  const size = BigInt(digits.replace(/^[-+]/, "").replace(/^0(?=\d)/, "0o"));
  // Past 64 bits Go's integer parser gives up, which leaves decimal digits a float and anything else text.
  if (size >> 64n) return undefined;
  return integerOf(digits.startsWith("-") ? -size : size);
}

function readFloat(text: string): number | undefined {
  if (isWord(text)) return undefined;
  if (NOT_FINITE.test(text)) return NaN;
  const digits = withoutSeparators(text);
  return DECIMAL.test(digits) && Number.isFinite(Number(digits)) ? Number(digits) : undefined;
}

function readBinary(text: string): string | undefined {
  try {
    return new TextDecoder().decode(Uint8Array.from(atob(text), (byte) => byte.charCodeAt(0)));
  } catch {
    return undefined;
  }
}

/** `read` gives undefined for a text that is not of this type. `prints` picks the values that are printed as it. */
function scalar(
  name: string,
  read: (text: string) => Scalar | undefined,
  prints?: (value: unknown) => boolean,
): yaml.Type {
  return new yaml.Type(`tag:yaml.org,2002:${name}`, {
    kind: "scalar",
    resolve: (text: string | null) => read(text ?? "") !== undefined,
    construct: (text: string | null) => read(text ?? ""),
    predicate: prints,
    represent: (value: unknown) => String(value),
  });
}

/** Scalars as kubectl reads them, which is neither YAML 1.1 nor 1.2: `no` and `0644` convert, dates and `22:22` do not. */
export const KUBECTL_SCHEMA = yaml.FAILSAFE_SCHEMA.extend({
  implicit: [
    scalar(
      "null",
      (text) => (text.length <= LONGEST_KEYWORD && NULL.test(text) ? null : undefined),
      (value) => value === null,
    ),
    scalar("bool", readBoolean, (value) => typeof value === "boolean"),
    scalar("int", readInteger, (value) => typeof value === "bigint"),
    scalar("float", readFloat, (value) => typeof value === "number"),
    scalar("merge", (text) => (text === "<<" ? text : undefined)),
  ],
  explicit: [scalar("binary", readBinary), scalar("timestamp", (text) => text)],
});

/** YAML that kubectl reads back as the same value. Lines are never folded, and multi-line strings are blocks. */
export function printYaml(value: Json): string {
  return yaml.dump(value, { schema: KUBECTL_SCHEMA, lineWidth: -1, noRefs: true });
}
