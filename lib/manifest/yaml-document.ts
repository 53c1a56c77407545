import yaml from "js-yaml";
import type { State } from "js-yaml";
import { countLines, type Document, type Passage } from "./document";
import { isObject, put, type Json, type JsonObject } from "./json";
import { MAX_DEPTH, TOO_DEEP } from "./limits/limits";
import { nodeCounter, overlongIn } from "./limits/yaml-nodes";
import { ManifestError, type Origin } from "./origin";
import { KUBECTL_SCHEMA } from "./yaml";

export const TEMPLATE = "This is an unrendered {{ }} template. Render it first, for example with `helm template`.";

/** No value can begin so: it would be a mapping whose first key is a mapping. Text that does is quoted or a block. */
const TEMPLATE_AHEAD = /\s*\{\{/y;

/** How deep js-yaml is when it reads an item of a list within a list. */
const ITEM_DEPTH = 4;

/** js-yaml's reasons are fixed phrases, except those about tags and aliases, which quote the input. */
const REWORDED: [RegExp, string][] = [
  [/^unidentified alias/, "An alias names no anchor in its document. Quote a value that begins with *."],
  [/\btag\b/i, "A YAML tag is unknown or does not fit its value. Quote a value that begins with !."],
  [/maxDepth/, TOO_DEEP],
  [/maxTotalMergeKeys/, "Merge keys copy more than the limit of 1,000,000 entries."],
  [/^null byte/, "The input holds a null byte, so it is binary or UTF-16. Save it as UTF-8."],
];

/** Marks of text that was pasted from a page or a chat. They are looked for only in text that does not parse. */
const HINTS: [RegExp, string][] = [
  [/^```/m, " Remove the Markdown code fence."],
  [/^ *\/[/*]/m, " Comments begin with #, not with a slash."],
  [/(?:^ *|:)\u00A0/m, " Replace the non-breaking spaces with ordinary ones."],
];

interface Child {
  value: Json;
  role: "key" | "merge" | "value";
}

const COLON = /[ \t]*:/y;

/** Reads one section of a stream: one document, unless `...` ends it early. */
export function readYamlDocuments({ text, line }: Passage, originAt: (line: number) => Origin): Document[] {
  const overlong = overlongIn(text);
  if (overlong) throw new ManifestError(overlong.problem, originAt(line + countLines(text.slice(0, overlong.at))));

  const lines = new Map<Json, number>();
  const openLines: number[] = [];
  const rootLines: number[] = [];
  const count = nodeCounter();
  let isFirstToClose = true;
  let lastClosed: unknown;
  const mayBeTemplate = text.includes("{{");
  const reorderMerges = text.includes("<<") ? mergeInOrder() : undefined;

  function refuseTemplateAt(position: number): void {
    TEMPLATE_AHEAD.lastIndex = position;
    if (!TEMPLATE_AHEAD.test(text)) return;
    throw new ManifestError(TEMPLATE, originAt(line + countLines(text.slice(0, TEMPLATE_AHEAD.lastIndex))));
  }

  function listener(event: "open" | "close", state: yaml.State): void {
    reorderMerges?.(event, state);
    if (event === "open") {
      if (mayBeTemplate) refuseTemplateAt(state.position);
      openLines.push(line + state.line);
      isFirstToClose = true;
      return;
    }
    const opened = openLines.pop() ?? line;
    if (openLines.length === 0) rootLines.push(opened);
    // js-yaml reads a node as a possible key first, and so closes some twice.
    const isRepeat = !isFirstToClose && state.result === lastClosed;
    isFirstToClose = false;
    lastClosed = state.result;
    // Deeper mappings cannot be items.
    const mayBeItem = openLines.length <= ITEM_DEPTH && isObject(state.result) && !lines.has(state.result);
    if (mayBeItem) lines.set(state.result as Json, opened);
    const problem = isRepeat ? null : count(state, mayBeItem);
    if (problem !== null) throw new ManifestError(problem, originAt(opened));
  }

  // `json` lets the last of two equal keys win, as it does in kubectl.
  const options = { schema: KUBECTL_SCHEMA, json: true, listener, maxDepth: MAX_DEPTH, maxTotalMergeKeys: 1_000_000 };
  try {
    const values = yaml.loadAll(text, null, options) as Json[];
    return values.map((value, index) => ({ value, line: rootLines[index] ?? line, lines }));
  } catch (error) {
    if (!(error instanceof yaml.YAMLException)) throw error;
    const { reason, mark } = error;
    refuseTemplateAt(mark.position);
    const hint = HINTS.find(([pattern]) => pattern.test(text))?.[1] ?? "";
    const problem =
      REWORDED.find(([pattern]) => pattern.test(reason))?.[1] ?? `Not valid YAML or JSON: ${reason}.${hint}`;
    // A bracket or quote that is left open is noticed only past the last line.
    const offset = Math.min(countLines(text.slice(0, mark.position)), countLines(text.trimEnd()));
    throw new ManifestError(problem, originAt(line + offset));
  }
}

/**
 * In YAML a mapping's own keys beat merged ones. In kubectl whichever comes last wins, so a `<<` overrides the keys
 * above it. This js-yaml listener sets the entries of each mapping that has a `<<` again, in kubectl's order.
 */
function mergeInOrder(): (event: "open" | "close", state: State) => void {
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
