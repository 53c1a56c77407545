import type { Logger } from "pino";
import { ApiError } from "../api/error";
import type { Facade } from "../api/facade";
import type { Auth } from "../auth/auth";
import type { Cluster } from "../cluster/cluster";
import type { Engine } from "../engine/engine";
import { decodeText, ManifestError, readManifests, type Manifest } from "../manifest/parse";
import { decide, decideBatch } from "../review/decide";
import { giveWay } from "../sources/give-way";
import { countOpenStates, countVerdicts } from "../store/counts";
import { getObject, listObjects } from "../store/objects";
import { getReconciliation, listReconciliations } from "../store/reconciliations";
import { getSource, listSources } from "../store/sources";
import type { Store } from "../store/store";

interface Parts {
  store: Store;
  engine: Engine;
  cluster: Cluster;
  auth: Auth;
  log: Logger;
  publicUrl: string | undefined;
  isReady: () => boolean;
}

/** Every identity is an admin, so the caller matters only where a decision records it. */
export function createFacade({ store, engine, cluster, auth, log, publicUrl, isReady }: Parts): Facade {
  return {
    publicUrl,
    logFailure: (error, context) => log.error({ err: error, ...context }, "A request failed"),
    isReady: () => Promise.resolve(isReady()),

    identify: (credentials) => auth.identify(credentials),
    signIn: (token) => auth.signIn(token),
    signOut: (session) => auth.signOut(session),

    overview: async () => ({
      verdicts: await countVerdicts(store),
      states: await countOpenStates(store),
      clusters: [{ name: cluster.name, problem: cluster.problem() }],
    }),
    changes: (credentials, signal) => store.changes.follow(auth.whileValid(credentials, signal)),

    listSources: (_, query) => listSources(store, query),
    getSource: (_, name) => getSource(store, name),
    putSource: (_, name, settings) => engine.sources.put(name, settings),
    deleteSource: (_, name) => engine.sources.delete(name),
    pushManifests: async (_, name, body) => engine.sources.push(name, await manifestsIn(body)),
    refreshSource: (_, name) => engine.sources.refresh(name),

    listObjects: (_, query) => listObjects(store, query),
    getObject: (_, id) => getObject(store, id),

    listReconciliations: (_, query) => listReconciliations(store, query),
    getReconciliation: (_, id) => getReconciliation(store, id),
    decide: (caller, id, decision, request) => decide(store, caller.name, id, decision, request),
    decideBatch: (caller, decision, request) => decideBatch(store, caller.name, decision, request),
  };
}

async function manifestsIn(body: Uint8Array): Promise<Manifest[]> {
  const manifests: Manifest[] = [];
  try {
    for (const manifest of readManifests(decodeText(body))) {
      manifests.push(manifest);
      await giveWay();
    }
  } catch (error) {
    throw error instanceof ManifestError ? new ApiError("invalid-manifest", error.message, { ...error.origin }) : error;
  }
  return manifests;
}
