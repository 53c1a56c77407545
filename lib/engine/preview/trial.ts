import pino, { type Logger } from "pino";
import { giveWay } from "../../async/give-way";
import type { Cluster } from "../../cluster/cluster";
import { identityOf, refOf } from "../../manifest/identity";
import type { Manifest } from "../../manifest/parse";
import { isSecret } from "../../manifest/secret";
import type { SourceSettings, Trial } from "../../model/records";
import { barePlan } from "../../plan";
import { groupChanges } from "../../report/group-changes";
import { changeOf } from "../../report/group-summary";
import { isChange } from "../../report/trial";
import { withoutRepeatedHooks } from "../../sources/checks";
import type { Sources } from "../../sources/sources";
import { objectHeads } from "../../store/desired";
import { countVerdicts } from "../../store/facets";
import { hiddenByRule } from "../../store/hidden-changes";
import { getObject } from "../../store/objects";
import { copyObjects, idsOutOfSync, openScratchStore } from "../../store/previews";
import { flagsFor } from "../../store/revisions";
import type { Reader, Store } from "../../store/store";

/** `startEngine`. It is passed in because an engine runs trials itself. */
export type StartEngine = (parts: {
  store: Store;
  cluster: Cluster;
  log: Logger;
}) => Promise<{ sources: Pick<Sources, "put" | "putDiscovered">; stop(): Promise<void> }>;

export interface TrialRequest {
  name: string;
  settings: SourceSettings;
  manifests: readonly Manifest[];
  /** What the source is taken to have held until now, where there is no history to say. */
  earlier?: readonly Manifest[];
  /** Whether a Secret's value matches would confirm a guess, so this is only for those who may write to the source. */
  compareSecrets: boolean;
}

const UNCOMPARED = "Secrets are compared only for those who may write to the source.";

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
  const { name, settings, manifests, compareSecrets } = request;
  const withheld = new Set(compareSecrets ? [] : manifests.filter(({ object }) => isSecret(object)));
  const withheldNames = new Set([...withheld].map(({ object }) => refOf(object).name));
  const store = await openScratchStore(history?.vault);
  // A listener cannot be taken off a cluster, and would keep this engine alive.
  const borrowed = { ...cluster, onChange: () => undefined };
  const engine = await start({ store, cluster: borrowed, log: pino({ enabled: false }) });
  try {
    if (history) {
      const heads = await objectHeads(history, name);
      const known = heads.filter(({ ref }) => !(ref.kind === "Secret" && withheldNames.has(ref.name)));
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
    const trial = await readTrial(store, name, cluster.name);
    const plan = barePlan("skipped", {
      desired: null,
      observed: null,
      problems: [{ severity: "warning", message: UNCOMPARED }],
    });
    for (const { object } of withheld) {
      const id = `uncompared-${trial.counts.skipped++}`;
      trial.objects.push({
        ...refOf(object),
        id,
        cluster: cluster.name,
        verdict: "skipped",
        summary: UNCOMPARED,
        plan,
      });
    }
    return { ...trial, flags: [...flagsFor(manifests.length, trial.counts), ...(await hiddenByRule(store, name))] };
  } finally {
    await engine.stop();
    await store.close();
  }
}

export async function readTrial(store: Store, source: string, cluster: string): Promise<Omit<Trial, "flags">> {
  const objects: Trial["objects"] = [];
  const members = [];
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
    objects.push({ id, cluster, ...ref, verdict, summary, ...(derivedFrom && { derivedFrom }), plan });
    if (isChange(verdict)) members.push({ id, object: ref, change: changeOf(plan, (text) => store.vault.hash(text)) });
  }
  return { source, cluster, counts, ...groupChanges(members), objects };
}
