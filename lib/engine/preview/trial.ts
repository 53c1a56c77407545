import pino, { type Logger } from "pino";
import { giveWay, mapInSlices } from "../../async/give-way";
import type { Cluster } from "../../cluster/cluster";
import { identityOf, refOf, type ObjectRef } from "../../manifest/identity";
import type { Manifest } from "../../manifest/parse";
import { isSecret } from "../../manifest/secret";
import type { SourceSettings, Trial } from "../../model/records";
import { barePlan } from "../../plan";
import type { Problem } from "../../plan/types";
import { countsOfChange, ownPart, withCauses, type Versions } from "../../report/causes";
import { groupChanges } from "../../report/group-changes";
import { changeOf } from "../../report/group-summary";
import { isChange } from "../../report/trial";
import { withoutRepeatedHooks } from "../../sources/checks";
import { placeOf } from "../../sources/placement";
import { runTogether } from "../../sources/run-together";
import type { Sources } from "../../sources/sources";
import { objectHeads } from "../../store/desired";
import { countVerdicts } from "../../store/facets";
import { hiddenByRule } from "../../store/hidden-changes";
import { getObject } from "../../store/objects";
import { copyObjects, idsOutOfSync, openScratchStore } from "../../store/previews";
import { flagsFor } from "../../store/revisions";
import type { Reader, Store } from "../../store/store";
import { refusedSecrets } from "./secrets";

/** `startEngine`. It is passed in because an engine runs trials itself. */
export type StartEngine = (parts: {
  store: Store;
  cluster: Cluster;
  log: Logger;
}) => Promise<{ sources: Pick<Sources, "put">; stop(): Promise<void> }>;

export interface TrialRequest {
  name: string;
  settings: SourceSettings;
  manifests: readonly Manifest[];
  /** What the source is taken to have held until now, where there is no history to say. */
  earlier?: readonly Manifest[];
  /** What the source holds without the change. With it, each difference has a cause. */
  base?: readonly Manifest[];
  /** Manifests that are not planned, since each puts a value of its own where one from a Secret is. */
  guesses?: readonly Manifest[];
  /** Whether a Secret's value matches would confirm a guess, so this is only for those who may write to the source. */
  compareSecrets: boolean;
}

const UNCOMPARED = "Secrets are compared only for those who may write to the source.";
const GUESSED = "It changes a value that comes from a Secret, so a preview does not compare it.";

/**
 * Plans manifests as a push would, in an engine of its own that never starts writing, and saves nothing.
 * `history` is the store that knows what the source holds and last applied.
 */
export async function planTrial(
  start: StartEngine,
  cluster: Cluster,
  request: TrialRequest,
  history?: Reader,
): Promise<Trial> {
  const { name, settings, manifests, compareSecrets, guesses = [] } = request;
  const withheld = new Set([...guesses, ...(compareSecrets ? [] : manifests.filter(({ object }) => isSecret(object)))]);
  const withheldNames = new Set([...withheld].map(({ object }) => `${object.kind} ${refOf(object).name}`));
  const store = await openScratchStore(history?.vault);
  // A listener cannot be taken off a cluster, and would keep this engine alive.
  const borrowed = { ...cluster, onChange: () => undefined };
  const engine = await start({ store, cluster: borrowed, log: pino({ enabled: false }) });
  try {
    if (history) {
      const heads = await objectHeads(history, name);
      const known = heads.filter(({ ref }) => !withheldNames.has(`${ref.kind} ${ref.name}`));
      await copyObjects(
        history,
        store,
        known.map(({ id }) => id),
      );
    }
    if (request.earlier?.length) await engine.sources.put(name, settings, "trial", request.earlier);
    await engine.sources.put(
      name,
      settings,
      "trial",
      withoutRepeatedHooks(manifests, settings.namespace).filter((manifest) => !withheld.has(manifest)),
    );
    await engine.stop();
    const { base } = request;
    const versionsOf = base && versionsIn(base, manifests, settings.namespace);
    const trial = await readTrial(store, name, cluster.name, versionsOf);
    const isWritten = ({ verdict, cause, derivedFrom }: Trial["objects"][number]): boolean =>
      cause === "change" && isChange(verdict) && !derivedFrom;
    if (settings.mode === "apply" && trial.objects.some(isWritten)) {
      const hooks = (await objectHeads(store, name)).filter(({ hook, claim }) => hook && claim !== null);
      const ids = new Set(hooks.map(({ id }) => id));
      for (const object of trial.objects.filter(({ id, derivedFrom }) => ids.has(id) && !derivedFrom))
        Object.assign(object, { cause: "change", mayRun: true });
    }
    const changed = [...withheld]
      .map((manifest) => ({
        manifest,
        before: versionsOf?.(placeOf(manifest.object, settings.namespace, true)).before,
      }))
      // Only the base's very object counts as unchanged. To compare the two would confirm a guess.
      .filter(({ manifest, before }) => before !== manifest.object);
    const refusals = await refusedSecrets(
      changed.filter(({ manifest }) => !guesses.includes(manifest)),
      (copies) => planTrial(start, cluster, { name, settings, manifests: copies, compareSecrets: true }),
    );
    for (const { manifest } of changed) {
      const [{ object }, refusal, isGuess] = [manifest, refusals.get(manifest), guesses.includes(manifest)];
      const problem: Problem = refusal ?? { severity: "warning", message: isGuess ? GUESSED : UNCOMPARED };
      const verdict = refusal ? "invalid" : "skipped";
      trial.counts[verdict]++;
      trial.objects.push({
        ...refOf(object),
        id: `uncompared-${trial.objects.length}`,
        cluster: cluster.name,
        verdict,
        summary: problem.message,
        ...(base && { cause: "change" }),
        plan: barePlan(verdict, { desired: null, observed: null, problems: [problem] }),
      });
    }
    const flags = flagsFor(manifests.length, countsOfChange(trial));
    return { ...trial, flags: [...flags, ...runTogether(manifests), ...(await hiddenByRule(store, name))] };
  } finally {
    await engine.stop();
    await store.close();
  }
}

/** With `versionsOf`, each object has its cause, and only those of the change are grouped. */
async function readTrial(
  store: Store,
  source: string,
  cluster: string,
  versionsOf?: (ref: ObjectRef) => Versions,
): Promise<Omit<Trial, "flags">> {
  const objects: Trial["objects"] = [];
  const hooks = new Set<string>();
  const counts = await countVerdicts(store, source);
  for (const id of await idsOutOfSync(store)) {
    await giveWay();
    const { apiVersion, kind, namespace, name, verdict, summary, derivedFrom, hook, plan } = await getObject(store, id);
    const ref = { apiVersion, kind, namespace, name };
    // A hook that runs both before and after the changes has two rows. A trial runs none, and lists it once.
    if (hook && hooks.has(identityOf(ref))) {
      counts[verdict]--;
      continue;
    }
    if (hook) hooks.add(identityOf(ref));
    const caused = versionsOf && withCauses(plan, versionsOf(ref));
    objects.push({ id, cluster, ...ref, verdict, summary, ...(derivedFrom && { derivedFrom }), plan, ...caused });
  }

  const isOwn = ({ verdict, cause }: (typeof objects)[number]): boolean => isChange(verdict) && cause !== "drift";
  const members = await mapInSlices(objects.filter(isOwn), ({ id, apiVersion, kind, namespace, name, plan }) => ({
    id,
    object: { apiVersion, kind, namespace, name },
    change: changeOf(ownPart(plan), (text) => store.vault.hash(text)),
  }));
  return { source, cluster, counts, ...groupChanges(members), objects };
}

/** A cluster-scoped object is found whatever namespace its manifest names. */
function versionsIn(
  base: readonly Manifest[],
  changed: readonly Manifest[],
  namespace: string | undefined,
): (ref: ObjectRef) => Versions {
  const [before, after] = [base, changed].map(
    (manifests) =>
      new Map(
        withoutRepeatedHooks(manifests, namespace).flatMap(({ object }) =>
          [true, false].map((namespaced) => [identityOf(placeOf(object, namespace, namespaced)), object] as const),
        ),
      ),
  );
  return (ref) => ({ before: before?.get(identityOf(ref)), after: after?.get(identityOf(ref)) });
}
