import { textAt, type Json } from "../manifest/json";

/** Without `values`, it asks only whether the key is there. */
interface Requirement {
  key: string;
  values?: string[];
  negated: boolean;
}

const REQUIREMENT =
  /^(?:!\s*(?<absent>[\w./-]+)|(?<key>[\w./-]+)(?:\s*(?<operator>==?|!=)\s*(?<value>[\w.-]*)|\s+(?<set>in|notin)\s*\((?<values>[\w.,\s-]*)\))?)$/;

/** Reads a selector as `kubectl -l` takes it. Throws a SyntaxError. */
export function parseSelector(text: string): Requirement[] {
  if (text.trim() === "") return [];
  return text.split(/,(?![^()]*\))/).map((part) => {
    const groups: Partial<Record<string, string>> | undefined = REQUIREMENT.exec(part.trim())?.groups;
    if (!groups) {
      const forms = "a=b, a!=b, a in (b,c), a notin (b,c), a or !a";
      throw new SyntaxError(`${JSON.stringify(part.trim())} is not a selector. Use ${forms}`);
    }
    const { absent, key = absent ?? "", operator, value, set, values = value } = groups;
    const negated = absent !== undefined || operator === "!=" || set === "notin";
    return { key, values: values?.split(",").map((one) => one.trim()), negated };
  });
}

export function fitsSelector(selector: string, labels: Json | undefined): boolean {
  return parseSelector(selector).every(({ key, values, negated }) => {
    const value = textAt(labels, key);
    return (value !== undefined && (values?.includes(value) ?? true)) !== negated;
  });
}
