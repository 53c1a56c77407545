import { canonicalJson, parseJson, printJson } from "../../manifest/json-text";
import { ApiError } from "../../model/error";
import type { DiscoveredSettings } from "../../model/records";
import { isDiscovered } from "../../model/source-types";
import { appendAudit } from "../../store/audit";
import { findSource, saveSource, type StoredSource } from "../../store/sources";
import type { Store, Transaction } from "../../store/store";
import type { Load } from "../loader";
import type { Draft, Reviser } from "../reviser";
import { recordRules } from "../rules";
import { followSettings } from "../settings";

/** Who makes and removes discovered sources, in the audit log. */
export const DISCOVERY = "discovery";

interface Prepared {
  source: StoredSource;
  draft: Draft | undefined;
  save: (transaction: Transaction) => Promise<void>;
}

/**
 * Null if the source is like this already. Its settings only repeat what the cluster says, so a change of them gets no
 * entry in the history. A change of its rules does.
 */
export async function prepareDiscovered(
  { store, reviser, cluster }: { store: Store; reviser: Reviser; cluster: string },
  name: string,
  settings: DiscoveredSettings,
  load: Load | undefined,
): Promise<Prepared | null> {
  const before = await findSource(store, name);
  if (before && (!isDiscovered(before) || before.cluster !== cluster))
    throw new ApiError("unavailable", `Another source has just taken the name ${name}.`);
  const { revisionId = null, keptRules = [] } = before ?? {};
  const source = {
    ...settings,
    name,
    cluster,
    keptRules,
    revisionId,
    declaredIn: null,
    checkedAt: null,
    lastError: null,
  };
  const draft = load && (await reviser.revise(source, load)).draft;
  if (!draft && before && textOf(before) === textOf(source)) return null;

  async function save(transaction: Transaction): Promise<void> {
    const summary = "The source was discovered";
    if (!before) await appendAudit(transaction, { type: "source-created", source: name, summary, by: DISCOVERY });
    await recordRules(transaction, before, source, DISCOVERY);
    await (draft ? draft.save(transaction) : saveSource(transaction, source));
    if (before) await followSettings(transaction, before, source);
  }
  return { source, draft, save };
}

function textOf(source: StoredSource): string {
  return canonicalJson(parseJson(printJson(source)));
}
