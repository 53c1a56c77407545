import { isObject, type Json } from "../manifest/json";
import { pointerOf } from "./patch";
import type { Shape } from "./shape";

/** Where these versions of an object have a value whose schema says `format: password`. No built-in kind has any. */
export function passwordsIn(versions: readonly (Json | null)[], shape: Shape): { passwords?: string[] } {
  if (shape.type !== null) return {};
  const found = new Set<string>();
  const keys: string[] = [];
  function visit(value: Json, here: Shape): void {
    if (here.isPassword) found.add(pointerOf(keys));
    else if (Array.isArray(value)) for (const item of value) visit(item, here.item());
    else if (isObject(value) && here.form !== "open") {
      for (const [key, child] of Object.entries(value)) {
        keys.push(key);
        visit(child, here.field(key));
        keys.pop();
      }
    }
  }
  for (const version of versions) visit(version, shape);
  return found.size > 0 ? { passwords: [...found] } : {};
}
