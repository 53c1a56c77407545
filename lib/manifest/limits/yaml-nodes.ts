import type { State } from "js-yaml";
import { blockItemsIn } from "./least-counts";
import {
  MAX_OBJECT_LENGTH,
  MAX_OBJECT_VALUES,
  MAX_OBJECTS,
  MAX_VALUES,
  OBJECT_TOO_LARGE,
  TOO_MANY,
  TOO_MANY_VALUES,
} from "./limits";
import { outlineOf } from "./outline";

const FLOW_LIST = /^(?:items:\s*(?=\[)|(?:--- *)?(?=[{[]))/m;

/**
 * Finds what is too long to hand to js-yaml, which reads a scalar in one step, at up to thirty times its size.
 * Only a list may be longer than an object.
 */
export function overlongIn(text: string): { problem: string; at: number } | null {
  if (text.length <= MAX_OBJECT_LENGTH) return null;
  let starts = blockItemsIn(text, MAX_OBJECTS + 1);
  const flow = starts.length > 0 ? null : FLOW_LIST.exec(text.slice(0, MAX_OBJECT_LENGTH));
  if (flow) {
    const outline = outlineOf(text, flow.index + flow[0].length);
    if (outline.kind === "refused") return outline;
    if (outline.kind === "closed") starts = outline.items;
  }
  const at = [0, ...starts].find((start, index) => (starts[index] ?? text.length) - start > MAX_OBJECT_LENGTH);
  return at === undefined ? null : { problem: OBJECT_TOO_LARGE, at };
}

/** Counts a document's nodes as js-yaml closes them, to refuse too many before all are in memory. Gives the problem. */
export function nodeCounter(): (state: State, mayBeItem: boolean) => string | null {
  let [objects, values, valuesBeforeObject] = [0, 0, 0];
  return ({ input, position, result }, mayBeItem) => {
    // Reading a character makes V8 join a string that was built line by line, and free its pieces.
    if (typeof result === "string" && result.length > 1000) result.charCodeAt(0);
    if (input[position] === ":") return null;
    if (++values > MAX_VALUES) return TOO_MANY_VALUES;
    if (values - valuesBeforeObject > MAX_OBJECT_VALUES) return OBJECT_TOO_LARGE;
    if (!mayBeItem || !("metadata" in result)) return null;
    valuesBeforeObject = values;
    return "kind" in result && ++objects > MAX_OBJECTS + 1 ? TOO_MANY : null;
  };
}
