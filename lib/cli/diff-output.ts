import { Option } from "commander";
import { printJson } from "../manifest/json-text";
import { trialMarkdown, type ReportedTrial } from "../report/trial";
import { diffText } from "./diff-text";
import { hasColour, print, printable } from "./terminal";

const FORMATS = ["text", "json", "markdown"] as const;
export type Format = (typeof FORMATS)[number];

export function outputOption(description: string): Option {
  return new Option("-o, --output <format>", description).choices(FORMATS);
}

export function printTrial(trial: ReportedTrial, format: Format, url?: string): Promise<void> {
  if (format === "text") return print(diffText(trial, hasColour()));
  // The escapes are JSON's own, so values survive them.
  return print(
    printable(format === "json" ? `${printJson({ ...trial, ...(url && { url }) }, 2)}\n` : trialMarkdown(trial, url)),
  );
}
