import { isNumeric, type Json } from "./json";

const QUANTITY = /^([+-]?)(?=\.?\d)(\d{0,64})(?:\.(\d{0,64}))?(?:([KMGTPE])i|[eE]([+-]?\d{1,2})|([numkMGTPE]?))$/;
const BINARY_PREFIXES = "KMGTPE";
const DECIMAL_PREFIXES = ["n", "u", "m", "", "k", "M", "G", "T", "P", "E"];

/** A quantity's amount in billionths, rounded away from zero as Kubernetes does. Null if it is no quantity. */
export function amountOf(value: Json | undefined): bigint | null {
  const parts = typeof value === "string" || isNumeric(value) ? QUANTITY.exec(value.toString().trim()) : null;
  if (!parts) return null;
  const [, sign, whole = "", fraction = "", binary, exponent, decimal = ""] = parts;
  const digits = BigInt(whole + fraction) * 1024n ** BigInt(binary ? BINARY_PREFIXES.indexOf(binary) + 1 : 0);
  const power = 3 * DECIMAL_PREFIXES.indexOf(decimal) + Number(exponent ?? 0) - fraction.length;
  const scale = 10n ** BigInt(Math.abs(power));
  const amount = power >= 0 ? digits * scale : (digits + scale - 1n) / scale;
  return sign === "-" ? -amount : amount;
}

export function sameAmount(a: Json | undefined, b: Json | undefined): boolean {
  const amount = amountOf(a);
  return amount !== null && amount === amountOf(b);
}
