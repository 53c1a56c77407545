import { z } from "zod";

export type Part = "body" | "query" | "path" | "rules";

const NOUNS: Record<Part, string> = { body: "field", query: "query parameter", path: "path parameter", rules: "rule" };
const TYPES: Record<string, string> = {
  string: "text",
  number: "a number",
  int: "a whole number",
  boolean: "true or false",
  array: "a list",
  object: "a map",
  record: "a map",
};
const UNITS: Record<string, string> = { string: " characters", array: " items" };

/** Plain words for what zod would say in its own. A schema's own message comes first. */
export function plainMessage(issue: z.core.$ZodRawIssue): string | undefined {
  if (issue.code === "invalid_type")
    return issue.input === undefined ? "It is missing" : `It must be ${TYPES[issue.expected] ?? issue.expected}`;
  if (issue.code === "invalid_value")
    return `It must be ${issue.values.length > 1 ? "one of " : ""}${issue.values.map(String).join(", ")}`;
  if (issue.code === "too_big")
    return `It must be ${issue.inclusive ? "at most" : "under"} ${issue.maximum}${UNITS[issue.origin] ?? ""}`;
  if (issue.code !== "too_small") return undefined;
  if (issue.origin in UNITS && issue.minimum === 1) return "It may not be empty";
  return `It must be ${issue.inclusive ? "at least" : "over"} ${issue.minimum}${UNITS[issue.origin] ?? ""}`;
}

/** Such as `The field "name" is not valid. It may not be empty.` */
export function complaintOf({ path, message }: z.core.$ZodIssue, part: Part): string {
  const subject = path.length > 0 ? `The ${NOUNS[part]} "${z.core.toDotPath(path)}"` : "The request";
  return `${subject} is not valid. ${message.replace(/\.?$/, ".")}`;
}
