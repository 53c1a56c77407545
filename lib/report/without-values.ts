import { maskText } from "../manifest/credential-text";
import { parsePath, printPath } from "../manifest/field-path";

/** A path names a set's item by its value, and a keyed item by its key, which may be an address with a password. */
export function withoutValues(path: string): string {
  if (!path.includes("=")) return path;
  const steps = parsePath(path).map((step) => {
    if ("value" in step) return { any: "item" as const };
    const pairs = "key" in step ? Object.entries(step.key).map((pair) => pair.join("=")) : [];
    return pairs.some((pair) => maskText(pair) !== pair) ? { any: "item" as const } : step;
  });
  return printPath(steps);
}
