import { groupKindOf } from "../manifest/identity";
import { printJson } from "../manifest/json-text";
import type { GateSettings } from "../model/records";
import { appendAudit, type Actor } from "../store/audit";
import { closeHeld, findHeld } from "../store/gated";
import { appendSourceHistory } from "../store/history";
import { nextId } from "../store/ids";
import type { StoredSource } from "../store/sources";
import type { Transaction } from "../store/store";
import { idsThatCanTake, transition } from "../store/transitions";
import { listOf } from "../text/wording";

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

/** What a change of `mode` or `prune` ends, it ends at once: the next plan may be far off, as in an outage. */
export async function followSettings(transaction: Transaction, before: StoredSource, now: StoredSource): Promise<void> {
  if (now.type === "gate") return followGate(transaction, before.cluster !== now.cluster, now);
  const { db } = transaction;
  if (before.mode !== now.mode) {
    // An observer claimed nothing, so it must not come ahead of a source that has been writing.
    const objects = db.updateTable("objects").where("source", "=", now.name);
    await objects.set({ claim: nextId(), result_hash: null }).where("claim", "is not", null).execute();
  }
  if (now.mode === "apply" && (now.prune || !before.prune)) return;

  const ended = { source: now.name, ...(now.mode === "apply" && { verdict: "delete" as const }) };
  await transition(transaction, await idsThatCanTake(transaction, "withdraw", ended), "withdraw", null);
}

/** Withdraws the writes that the gate would no longer hold. */
async function followGate(transaction: Transaction, moved: boolean, gate: StoredSource & GateSettings): Promise<void> {
  for (const { id, ref } of await findHeld(transaction, { source: gate.name })) {
    const isGated =
      gate.kinds.includes(groupKindOf(ref)) && (ref.namespace === null || gate.namespaces.includes(ref.namespace));
    if (moved || gate.mode !== "hold" || !isGated) await closeHeld(transaction, id, "withdraw", null);
  }
}
