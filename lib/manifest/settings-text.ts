import yaml from "js-yaml";
import { countLines } from "./document";
import type { Json } from "./json";
import { expansionCheck } from "./limits/limits";
import { ManifestError } from "./origin";
import { KUBECTL_SCHEMA } from "./yaml";

type Keys = (string | number)[];

export type SettingsText =
  | { kind: "read"; value: Json; lineOf: (keys: Keys) => number }
  | { kind: "unreadable"; error: { line?: number; message: string } };

/** A mapping's children are its keys and values by turns. */
interface Node {
  line: number;
  value?: unknown;
  children: Node[];
}

/**
 * Reads YAML that a person wrote, and keeps the line of each key for errors. Unlike in a manifest, a repeated key is an error, because a
 * forgotten dash would otherwise merge two rules into one.
 */
export function readSettingsText(text: string): SettingsText {
  const root: Node = { line: 1, children: [] };
  const open = [root];

  function listener(event: "open" | "close", state: yaml.State): void {
    if (event === "open") {
      open.push({ line: state.line + 1, children: [] });
      return;
    }
    const node = open.pop() ?? root;
    const [first] = node.children;
    // js-yaml reads a node as a possible key first, and so reports some twice.
    open.at(-1)?.children.push(first && first.value === state.result ? first : { ...node, value: state.result });
  }

  try {
    const value = (yaml.load(text, { schema: KUBECTL_SCHEMA, listener }) ?? null) as Json;
    expansionCheck(text.length)(value, { document: 1, line: 1 });
    return { kind: "read", value, lineOf: (keys) => lineIn(root.children[0] ?? root, keys) };
  } catch (error) {
    if (error instanceof ManifestError) return { kind: "unreadable", error: { message: error.message } };
    if (!(error instanceof yaml.YAMLException)) throw error;
    const mark = error.mark as yaml.Mark | undefined;
    // A bracket or quote that is left open is noticed only past the last line.
    const line = mark && Math.min(mark.line, countLines(text.trimEnd())) + 1;
    return { kind: "unreadable", error: { line, message: `Not valid YAML: ${error.reason}.` } };
  }
}

/** The line of the deepest of `keys` that is written. */
function lineIn({ line, value, children }: Node, [key, ...rest]: Keys, reached: number = line): number {
  if (key === undefined) return reached;
  const isList = Array.isArray(value);
  const index = isList ? Number(key) : children.findIndex((child, at) => at % 2 === 0 && child.value === key);
  const [named, child] = [children[index], children[isList ? index : index + 1]];
  return named && child ? lineIn(child, rest, named.line) : reached;
}
