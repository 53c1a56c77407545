import type { Json } from "@/lib/manifest/json";
import { printJson } from "@/lib/manifest/json-text";
import { isHashedValue } from "@/lib/rules/kept-value";
import { visible } from "@/lib/text/visible";

/** Follows a keep rule's path, as in "spec.replicas at 5". */
export function describeKept({ value, insteadOf = null }: { value?: Json; insteadOf?: Json }): string | undefined {
  if (value === undefined) return undefined;
  if (isHashedValue(value)) return "at one value, which is stored as a hash";
  const replaced = insteadOf === null || isHashedValue(insteadOf) ? "" : `, instead of ${printJson(insteadOf)},`;
  return visible(`${value === null ? "absent" : `at ${printJson(value)}`}${replaced}`);
}
