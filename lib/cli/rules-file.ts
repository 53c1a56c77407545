import { readFile } from "node:fs/promises";
import { decodeText } from "../manifest/parse";
import { readSettingsText } from "../manifest/settings-text";
import { rulesSchema } from "../model/records";
import type { Rule } from "../rules/rule";

export async function readRules(file: string): Promise<Rule[]> {
  const text = readSettingsText(decodeText(await readFile(file), file));
  if (text.kind === "unreadable") throw new Error(`${file}, line ${text.error.line ?? 1}: ${text.error.message}`);
  const parsed = rulesSchema.safeParse(text.value ?? []);
  if (parsed.success) return parsed.data;
  throw new Error(
    parsed.error.issues
      .map(({ path, message }) => `${file}, line ${text.lineOf(path as (string | number)[])}: ${message}`)
      .join("\n"),
  );
}
