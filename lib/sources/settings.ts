import { printJson } from "../manifest/json-text";
import { listOf } from "../plan/wording";
import { appendAudit, type Actor } from "../store/audit";
import { appendSourceHistory } from "../store/history";
import type { StoredSource } from "../store/sources";
import type { Transaction } from "../store/store";

/** Rules have entries of their own, and the rest are no settings. */
const UNRECORDED = ["rules", "keptRules", "name", "revisionId", "checkedAt", "lastError", "counts"];

/** False, with nothing recorded, if the settings are the same, as they are at most runs of a pipeline. Inline values are masked in both. */
export async function recordSettings(
  transaction: Transaction,
  before: StoredSource | undefined,
  after: StoredSource,
  { by, valuesChanged }: { by: Actor; valuesChanged: boolean },
): Promise<boolean> {
  const [old, now] = [textsOf(before), textsOf(after)];
  if (!before) {
    const message = [...now].map(([name, text]) => `${name}: ${text}`).join("; ");
    await appendAudit(transaction, {
      type: "source-created",
      source: after.name,
      summary: "The source was created",
      by,
      message,
    });
    return true;
  }
  const changed = [...new Set([...now.keys(), ...old.keys()])].filter(
    (name) => old.get(name) !== now.get(name) || (name === "helm" && valuesChanged),
  );
  if (changed.length === 0) return false;
  const message = changed
    .map((name) => `${name}: ${old.get(name) ?? "unset"} → ${now.get(name) ?? "unset"}`)
    .join("; ");
  await appendSourceHistory(
    transaction,
    { source: after.name, summary: `Changed ${listOf(changed)}` },
    { type: "source-changed", by, message },
  );
  return true;
}

function textsOf(source: StoredSource | undefined): Map<string, string> {
  const entries: [string, unknown][] = Object.entries(source ?? {});
  const settings = entries.filter(
    ([name, value]) => !UNRECORDED.includes(name) && value !== undefined && value !== null,
  );
  return new Map(settings.map(([name, value]) => [name, printJson(value)]));
}
