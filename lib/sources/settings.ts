import type { Cluster } from "../cluster/cluster";
import type { Manifest } from "../manifest/parse";
import type { SourceSettings } from "../model/records";
import { hasManifests, isFetched } from "../model/source-types";
import type { Actor } from "../store/audit";
import { renewClaims } from "../store/desired";
import {
  inlineValues,
  inputsHash,
  lastCommit,
  saveInlineValues,
  saveInputsHash,
  saveLastCommit,
  saveStirredAt,
} from "../store/loads";
import { saveValueTrace, valueTrace } from "../store/value-traces";
import { findSource, moveSource, type StoredSource } from "../store/sources";
import type { Store, Transaction } from "../store/store";
import { addEdit } from "../store/submissions";
import { idsThatCanTake, transition } from "../store/transitions";
import { checkAuthority, checkSettings, checkTypeChange } from "./checks";
import { changedValues, masked, nextTrace, unmasked, valuesOf, withValues } from "./inline-values";
import { fetchingKey, hasSameHistory, type Loader } from "./loader";
import type { Draft, Reviser } from "./reviser";
import { recordRules, unsigned } from "./rules";
import { recordSettings } from "./settings-history";
import { moduleOf } from "./types";
import { pushed } from "./types/push";

interface Parts {
  store: Store;
  cluster: Cluster;
  loader: Loader;
  reviser: Reviser;
}

interface Request {
  name: string;
  given: SourceSettings;
  by: Actor;
  manifests: readonly Manifest[] | undefined;
  /** The path of the configuration file, if that is what asks. */
  declaredIn: string | null;
}

interface Prepared {
  source: StoredSource;
  /** The revision that comes with the settings, if one does. */
  draft: Draft | undefined;
  /** Gives the id of the edit that it recorded, or null if neither settings nor rules changed. */
  save: (transaction: Transaction) => Promise<string | null>;
}

/** Checks a source's new settings, and loads what they must be saved with. Nothing is stored until `save` is run. */
export async function prepareSettings(
  { store, cluster, loader, reviser }: Parts,
  { name, given, by, manifests, declaredIn }: Request,
): Promise<Prepared> {
  checkSettings(given, cluster.name);
  const before = await findSource(store, name);
  checkAuthority(before, declaredIn);
  checkTypeChange(before, given);

  const [settings, oldValues] = [await unmasked(store, name, given), await inlineValues(store, name)];
  const sameFetching = before !== undefined && fetchingKey(withValues(before, oldValues)) === fetchingKey(settings);
  const declared = declaredIn !== null;
  const since = before && hasSameHistory(before, settings) ? await lastCommit(store, name) : null;
  let load = manifests && pushed(manifests, by);
  let commit: string | undefined;
  if (isFetched(settings) && !load && !sameFetching && (!declared || retargets(before, settings, cluster.name)))
    ({ load, commit } = await loader.load(name, settings, { declared, since, known: await inputsHash(store, name) }));

  const { revisionId = null, keptRules = [] } = before ?? {};
  const source = {
    ...masked(settings),
    name,
    cluster: cluster.name,
    rules: settings.rules.map(unsigned),
    keptRules,
    declaredIn,
    revisionId,
    checkedAt: sameFetching ? before.checkedAt : null,
    lastError: null,
  };
  const { draft, amend } = (load && (await reviser.revise(source, load))) ?? {};
  const oldTrace = await valueTrace(store, name);
  const trace = nextTrace(oldTrace, valuesOf(settings), load?.trace);
  const saveObjects = draft?.save ?? (await reviser.placeHeld(source));

  async function save(transaction: Transaction): Promise<string | null> {
    if (before && before.cluster !== source.cluster) await moveSource(transaction, source);
    const values = changedValues({ values: oldValues, trace: oldTrace }, { values: valuesOf(settings), trace });
    const settingsChanged = await recordSettings(transaction, before, source, { by, values });
    const rulesChanged = await recordRules(transaction, before, source, by);
    await saveObjects(transaction);
    await amend?.(transaction);
    const editId = settingsChanged || rulesChanged ? await addEdit(transaction, name, by) : null;
    await saveLastCommit(transaction, name, commit ?? since);
    if (before?.type !== source.type) await saveStirredAt(transaction, name, null);
    if (draft) await moduleOf(source).noteLook?.(transaction, name, { at: Date.now(), revised: true, same: false });
    if (before) await followSettings(transaction, before, source);
    await saveInlineValues(transaction, name, valuesOf(settings));
    if (!sameFetching) await saveValueTrace(transaction, name, trace);
    if (load) await saveInputsHash(transaction, name, load.inputsHash);
    return editId;
  }
  return { source, draft, save };
}

/** Whether the manifests that it holds would claim live objects that they were never meant for, and so could prune them. */
function retargets(before: StoredSource | undefined, { namespace, mode }: SourceSettings, cluster: string): boolean {
  if (!before?.revisionId || mode === "observe") return false;
  return before.cluster !== cluster || before.namespace !== namespace || before.mode !== mode;
}

/** What a change of `mode` or `prune` ends, it ends at once: the next plan may be far off, as in an outage. */
export async function followSettings(transaction: Transaction, before: StoredSource, now: StoredSource): Promise<void> {
  await moduleOf(now).followSettings?.(transaction, before, now);
  if (!hasManifests(now)) return;
  // An observer claimed nothing, so it must not come ahead of a source that has been writing.
  if (before.mode !== now.mode) await renewClaims(transaction, now.name);
  if (now.mode === "apply" && (now.prune || !before.prune)) return;

  const ended = { source: now.name, ...(now.mode === "apply" && { verdict: "delete" as const }) };
  await transition(transaction, await idsThatCanTake(transaction, "withdraw", ended), "withdraw", null);
}
