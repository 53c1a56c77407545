import { printJson } from "../manifest/json-text";
import { appendAudit, type Actor } from "../store/audit";
import { appendSourceHistory } from "../store/history";
import type { StoredSource } from "../store/sources";
import type { Transaction } from "../store/store";
import { listOf } from "../text/wording";
import { withValues, type ValueChange } from "./inline-values";

/** Rules have entries of their own, and the rest are no settings. */
const UNRECORDED = ["rules", "keptRules", "name", "revisionId", "checkedAt", "lastError", "counts"];

/** False, with nothing recorded, if the settings are the same, as they are at most runs of a pipeline. */
export async function recordSettings(
  transaction: Transaction,
  before: StoredSource | undefined,
  after: StoredSource,
  { by, values }: { by: Actor; values: ValueChange[] },
): Promise<boolean> {
  const now = textsOf(after);
  if (!before) {
    const settings = [...now].map(([name, text]) => `${name}: ${text}`);
    const messages = messagesOf(settings, values, "set", ({ to }) => to);
    const summary = "The source was created";
    await appendAudit(transaction, { type: "source-created", source: after.name, summary, by, ...messages });
    return true;
  }
  const old = textsOf(before);
  const changed = [...new Set([...now.keys(), ...old.keys()])].filter((name) => old.get(name) !== now.get(name));
  if (changed.length + values.length === 0) return false;
  const settings = changed.map((name) => `${name}: ${old.get(name) ?? "unset"} → ${now.get(name) ?? "unset"}`);
  const messages = messagesOf(settings, values, "changed", ({ from, to }) => (from === to ? null : `${from} → ${to}`));
  const summary = `Changed ${listOf([...changed, ...values.map(({ name }) => name)])}`;
  await appendSourceHistory(transaction, { source: after.name, summary }, { type: "source-changed", by, ...messages });
  return true;
}

/** `word` stands for a value that the reader may not see. */
function messagesOf(
  settings: string[],
  values: ValueChange[],
  word: string,
  describe: (change: ValueChange) => string | null,
): { message: string; messageWithValues?: string } {
  const message = [...settings, ...values.map(({ name }) => `${name}: ${word}`)].join("; ");
  if (values.length === 0) return { message };
  const described = values.map((change) => `${change.name}: ${describe(change) ?? word}`);
  return { message, messageWithValues: [...settings, ...described].join("; ") };
}

/** Without the inline values. */
function textsOf(source: StoredSource): Map<string, string> {
  const entries: [string, unknown][] = Object.entries(withValues(source, undefined));
  const settings = entries.filter(
    ([name, value]) => !UNRECORDED.includes(name) && value !== undefined && value !== null,
  );
  const texts = settings.map(([name, value]) => [name, printJson(value)] as const);
  return new Map(texts.filter(([name, text]) => name !== "helm" || text !== "{}"));
}
