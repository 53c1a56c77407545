import { z } from "zod";
import { get, isObject, listAt, type Json } from "../../manifest/json";
import { ruleSchema, type Rule } from "../rule";
import { argoEntrySchema } from "./argo";
import { fluxEntrySchema } from "./flux";

/** Where Argo CD and Flux keep their lists, for a paste that includes the keys above one. */
const BLOCKS = [["ignoreDifferences"], ["ignore"], ["driftDetection", "ignore"]].flatMap((keys) => [
  keys,
  ["spec", ...keys],
]);
const ARGO_KEYS = ["jsonPointers", "jqPathExpressions", "managedFieldsManagers"];

export const MAX_RULES = 1000;

const { anyOf } = z.toJSONSchema(z.union([ruleSchema, argoEntrySchema, fluxEntrySchema]), { io: "input" });

/**
 * Driftgate's rules, Argo CD's and Flux's in any mix, read as Driftgate's. Each entry is held to the one form that
 * it resembles, where a union would report it as failing all three.
 */
export const ruleListSchema = z
  .unknown()
  .meta({ type: ["array", "object"], items: { anyOf } })
  .transform((value, context) => {
    let entries = 0;
    function read(entry: Json, path: PropertyKey[]): Rule[] {
      if (++entries > MAX_RULES) return [];
      const result = formOf(entry).safeParse(entry);
      for (const issue of result.error?.issues ?? [])
        context.addIssue({ ...issue, path: [...path, ...issue.path], continue: true });
      return [result.data ?? []].flat();
    }
    function readBlock(block: Json, path: PropertyKey[]): Rule[] | undefined {
      const keys = BLOCKS.find((candidate) => Array.isArray(get(block, ...candidate)));
      if (!keys || get(block, "compare") !== undefined) return undefined;
      return listAt(block, ...keys).flatMap((entry, index) => read(entry, [...path, ...keys, index]));
    }
    const list = value as Json;
    const rules = Array.isArray(list)
      ? list.flatMap((entry, index) => readBlock(entry, [index]) ?? read(entry, [index]))
      : readBlock(list, []);
    if (entries > MAX_RULES)
      context.issues.unshift({ code: "custom", message: "Give up to 1,000 rules", input: value });
    return rules ?? value;
  });

function formOf(entry: Json): z.ZodType<Rule | Rule[]> {
  if (!isObject(entry) || "compare" in entry) return ruleSchema;
  if (ARGO_KEYS.some((key) => key in entry)) return argoEntrySchema;
  const hasPointer = listAt(entry, "paths").some((path) => typeof path === "string" && /^(\/|$)/.test(path));
  if (hasPointer || "target" in entry) return fluxEntrySchema;
  return "kind" in entry ? argoEntrySchema : ruleSchema;
}
