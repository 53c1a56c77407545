import { z } from "zod";
import { pathOfPointer } from "../../manifest/patch";
import { literalGlob } from "../../text/glob";
import { checkedText, parsedText, parseSelector, type Rule } from "../rule";

const selector = checkedText(parseSelector);
const regex = parsedText((text) => {
  const globs = globsOfRegex(text);
  return globs.length === 1 ? globs[0] : globs;
});

/** An entry of Flux's `ignore` list, as a rule. */
export const fluxEntrySchema = z
  .strictObject({
    paths: z.array(parsedText(pathOfPointer)).min(1),
    target: z
      .strictObject({
        ...{ group: regex, version: regex, kind: regex, name: regex, namespace: regex },
        ...{ labelSelector: selector, annotationSelector: selector },
      })
      .partial()
      .optional(),
  })
  .transform(({ paths, target = {} }): Rule[] => {
    // To Flux an empty part fits anything, even as a group.
    const parts = Object.entries(target).filter(([, value]) => value !== "");
    return [{ ...(parts.length > 0 && { match: Object.fromEntries(parts) }), paths, compare: "ignore" }];
  });

const MAX_ALTERNATIVES = 64;
const WILDCARDS: Partial<Record<string, string>> = { ".*": "*", ".+": "?*", ".": "?" };

/**
 * The globs that together fit just what a whole-text regular expression does. The expression itself is never run.
 * Throws a SyntaxError that names any part that globs cannot say.
 */
export function globsOfRegex(regex: string): string[] {
  const tokens = regex.replace(/^\^|(?<!\\)\$$/g, "").match(/\(\?:|\.[*+]|\\?./gs) ?? [];
  const refuse = (what: string): never => {
    const supported = "Use text, ., .*, .+ and alternatives such as (a|b)";
    throw new SyntaxError(`The regular expression ${JSON.stringify(regex)} has ${what}. ${supported}`);
  };

  function alternatives(): string[] {
    const done: string[] = [];
    let globs = [""];
    while (tokens.length > 0 && tokens[0] !== ")") {
      const token = tokens.shift() ?? "";
      if (token === "|") done.push(...globs);
      const endings = token === "|" ? null : globsOf(token);
      globs = endings ? globs.flatMap((glob) => endings.map((ending) => glob + ending)) : [""];
      if (done.length + globs.length > MAX_ALTERNATIVES) refuse(`more than ${MAX_ALTERNATIVES} alternatives`);
    }
    return [...done, ...globs];
  }

  function globsOf(token: string): string[] {
    if (token.startsWith("(")) {
      const inner = alternatives();
      return tokens.shift() === ")" ? inner : refuse("an unclosed (");
    }
    if (/^([*+?[\]{}^$\\]|\\\w)$/.test(token)) refuse(`\`${token}\`, which is not supported`);
    return [WILDCARDS[token] ?? literalGlob(token.slice(-1))];
  }

  const globs = alternatives();
  return tokens.length === 0 ? globs : refuse("an unopened )");
}
