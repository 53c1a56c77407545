import type { State } from "js-yaml";
import { isObject, put, type Json } from "./json";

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
    if (isObject(value) && children.some(({ role }) => role === "merge")) {
      for (const [key, item] of children.flatMap((child, at) => entriesOf(child, children[at + 1]?.value ?? null))) {
        put(value, key, item);
      }
    }
    COLON.lastIndex = state.position;
    const isMerge = "tag" in state && state.tag === "tag:yaml.org,2002:merge";
    const keyRole = isMerge ? "merge" : "key";
    open.at(-1)?.push({ value, role: COLON.test(state.input) ? keyRole : "value" });
  };
}

function entriesOf({ role, value: key }: Child, next: Json): [string, Json][] {
  if (role === "key" && typeof key !== "object") return [[String(key), next]];
  if (role !== "merge") return [];
  // Within one `<<: [a, b]` the first source wins.
  return (Array.isArray(next) ? next : [next])
    .filter(isObject)
    .reverse()
    .flatMap((source) => Object.entries(source));
}
