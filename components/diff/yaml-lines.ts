import type { Json } from "@/lib/manifest/json";
import { printYaml } from "@/lib/manifest/yaml";
import { visible } from "@/lib/text/visible";

const BEFORE_VALUE = /^(?:- |(?:"(?:[^"\\]|\\.)*"|'(?:[^']|'')*'|[^"'].*?): )(?=")/;

export function yamlLines(value: Json): string[] {
  return visible(printYaml(value)).replace(/\n$/, "").split("\n");
}

/**
 * A tab or a carriage return makes YAML quote a whole file on one line. This continues it on a new line after each
 * `\n`, which YAML reads back as the same string.
 */
export function breakQuoted(line: string): string[] {
  const head = BEFORE_VALUE.exec(line)?.[0];
  if (head === undefined) return [line];
  const value = line
    .slice(head.length)
    .replace(/\\(.)( ?)/g, (escape, letter: string, space: string) =>
      letter === "n" ? `\\n\\\n  ${space && "\\ "}` : escape,
    );
  return (head + value).split("\n");
}
