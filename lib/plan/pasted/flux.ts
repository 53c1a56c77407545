import { z } from "zod";
import { parseSelector } from "../label-selector";
import { checkedText, parsedText } from "../parsed-text";
import type { Rule } from "../rule";
import { pathOfPointer } from "./pointer";
import { globsOfRegex } from "./regex";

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
