import type { State } from "js-yaml";
import { isObject, put, type Json, type JsonObject } from "./json";

interface Child {
  value: Json;
  role: "key" | "merge" | "value";
}

const COLON = /[ \t]*:/y;

/**
 * In YAML a mapping's own keys beat merged ones. In kubectl whichever comes last wins, so a `<<` overrides the keys
 * above it. This js-yaml listener sets the entries of each mapping that has a `<<` again, in kubectl's order.
 */
export function mergeInOrder(): (event: "open" | "close", state: State) => void {
  const open: Child[][] = [];

  return (event, state) => {
    if (event === "open") {
      open.push([]);
      return;
    }
    const value = state.result as Json;
    const children = open.pop() ?? [];
    if (isObject(value)) reorder(value, children);
    COLON.lastIndex = state.position;
    const isMerge = "tag" in state && state.tag === "tag:yaml.org,2002:merge";
    const keyRole = isMerge ? "merge" : "key";
    open.at(-1)?.push({ value, role: COLON.test(state.input) ? keyRole : "value" });
  };
}

function reorder(mapping: JsonObject, children: Child[]): void {
  const lastMerge = children.findLastIndex(({ role }) => role === "merge");
  if (lastMerge < 1) return;
  const above = new Set<string>();
  children.forEach((child, at) => {
    // A key that has no value, as in `{a, b}`, looks like a value.
    if (child.role === "value" && (child.value === null || typeof child.value !== "object"))
      above.add(String(child.value));
    for (const source of sourcesOf(child, children[at + 1]?.value ?? null)) {
      // What the last `<<` alone brings is in place already.
      for (const key of at === lastMerge ? above : Object.keys(source)) {
        if (Object.hasOwn(source, key)) put(mapping, key, source[key]);
        above.add(key);
      }
    }
  });
}

function sourcesOf({ role, value: key }: Child, next: Json): JsonObject[] {
  if (role === "key" && typeof key !== "object") return [{ [String(key)]: next }];
  // Within one `<<: [a, b]` the first source wins.
  return role === "merge" ? (Array.isArray(next) ? next : [next]).filter(isObject).reverse() : [];
}
