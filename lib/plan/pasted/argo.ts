import { z } from "zod";
import { literalGlob } from "../glob";
import { checkedText, parsedText } from "../parsed-text";
import type { Rule } from "../rule";
import { pathOfJq } from "./jq";
import { pathOfPointer } from "./pointer";

const glob = checkedText((text) => {
  const [unsupported] = /[[{]/.exec(text) ?? [];
  if (unsupported) throw new SyntaxError(`The glob ${JSON.stringify(text)} has \`${unsupported}\`. Use only * and ?`);
});

/** An entry of Argo CD's `ignoreDifferences`, as rules. */
export const argoEntrySchema = z
  .strictObject({
    group: glob.default(""),
    kind: glob.min(1),
    name: z.string().optional(),
    namespace: z.string().optional(),
    jsonPointers: z.array(parsedText(pathOfPointer)).default([]),
    jqPathExpressions: z.array(parsedText(pathOfJq)).default([]),
    managedFieldsManagers: z.array(z.string()).default([]),
  })
  .refine(
    (entry) => entry.jsonPointers.length + entry.jqPathExpressions.length + entry.managedFieldsManagers.length > 0,
    "An Argo CD entry needs jsonPointers, jqPathExpressions or managedFieldsManagers",
  )
  .transform(({ group, kind, name, namespace, managedFieldsManagers: managers, ...entry }): Rule[] => {
    const match = {
      group,
      kind,
      ...(namespace && { namespace: literalGlob(namespace) }),
      ...(name && { name: literalGlob(name) }),
    };
    const paths = [...entry.jsonPointers, ...entry.jqPathExpressions];
    // Argo CD ignores a field for either reason, and one rule with both would need both.
    const parts = [...(paths.length > 0 ? [{ paths }] : []), ...(managers.length > 0 ? [{ managers }] : [])];
    return parts.map((part) => ({ match, ...part, compare: "ignore" }));
  });
