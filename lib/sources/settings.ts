import { printJson } from "../manifest/json-text";
import { listOf } from "../plan/wording";
import { appendSourceHistory } from "../store/history";
import type { StoredSource } from "../store/sources";
import type { Transaction } from "../store/store";

/** Rules have entries of their own. */
const SETTINGS = ["type", "cluster", "namespace", "adopt", "prune", "mode"] as const;

/** Records nothing if the settings are the same, as they are at most runs of a pipeline. */
export async function recordSettings(
  transaction: Transaction,
  before: StoredSource,
  after: StoredSource,
  by: string,
): Promise<void> {
  const changed = SETTINGS.filter((name) => textOf(before[name]) !== textOf(after[name]));
  if (changed.length === 0) return;
  const message = changed.map((name) => `${name}: ${textOf(before[name])} → ${textOf(after[name])}`).join("; ");
  await appendSourceHistory(
    transaction,
    { source: after.name, summary: `Changed ${listOf(changed)}` },
    { type: "source-changed", by, message },
  );
}

function textOf(value: StoredSource[(typeof SETTINGS)[number]]): string {
  return value === undefined ? "unset" : printJson(value);
}
