import { endOfString, parseJson } from "../manifest/json-text";
import { ApiError } from "./error";

const MAX_DEPTH = 64;
const MAX_ENTRIES = 100_000;
/** Room for the largest batch of decisions. */
const MAX_VALUES = 500_000;

export function jsonOf(bytes: Uint8Array): unknown {
  try {
    const text = new TextDecoder("utf-8", { fatal: true }).decode(bytes);
    refuseSprawl(text);
    return parseJson(text);
  } catch (error) {
    // The parser's own message quotes the body, which may hold a token.
    throw error instanceof ApiError ? error : new ApiError("invalid-request", "The body must be JSON, in UTF-8.");
  }
}

/** Comes before parsing, since a body of brackets and commas would take twenty times its size in memory. */
function refuseSprawl(text: string): void {
  const outer: number[] = [];
  let [entries, values] = [0, 0];
  for (let at = 0; at < text.length; at++) {
    const character = text[at];
    if (character === '"') {
      at = endOfString(text, at);
    } else if (character === "]" || character === "}") {
      entries = outer.pop() ?? 0;
    } else if (character === "[" || character === "{" || character === ",") {
      if (character !== ",") {
        if (outer.push(entries) > MAX_DEPTH)
          throw new ApiError("invalid-request", `The body is nested more than ${MAX_DEPTH} levels deep.`);
        entries = 0;
      }
      if (++entries > MAX_ENTRIES) throw new ApiError("too-large", "A list or map may have up to 100,000 entries.");
      if (++values > MAX_VALUES) throw new ApiError("too-large", "The body may hold up to 500,000 values.");
    }
  }
}
