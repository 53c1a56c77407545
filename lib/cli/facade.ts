import type { Logger } from "pino";
import type { Facade } from "../api/facade";
import type { Auth } from "../auth/auth";
import type { Cluster } from "../cluster/cluster";
import type { Engine } from "../engine/engine";
import { addComment, decide, decideBatch } from "../review/decide";
import { reconciliationFile, revisionFile } from "../review/downloads";
import { getRevision } from "../review/revision";
import { createShare, getShared, getSharedMember, revokeShare } from "../review/shares";
import { getLiveReconciliation, withHealth, type LiveReader } from "../review/with-health";
import { editable, withEdit, withRule } from "../sources/rules";
import { countOpenStates, countVerdicts } from "../store/counts";
import { objectFacets, reconciliationFacets } from "../store/facets";
import { listHistory } from "../store/history";
import { getObject, listObjects } from "../store/objects";
import { listReconciliations } from "../store/reconciliations";
import { listRevisions } from "../store/revisions";
import { listShares } from "../store/shares";
import { getSource, listSources } from "../store/sources";
import type { Store } from "../store/store";
import { compareTexts } from "./compare-texts";
import { manifestsIn } from "./pushed-manifests";

interface Parts {
  store: Store;
  engine: Engine;
  cluster: Cluster;
  auth: Auth;
  log: Logger;
  publicUrl: string | undefined;
  isReady: () => boolean;
}

/** Every identity is an admin, so the caller matters only where the history records it. */
export function createFacade({ store, engine, cluster, auth, log, publicUrl, isReady }: Parts): Facade {
  const { sources, healthOf } = engine;
  const live: LiveReader = { db: store.db, vault: store.vault, healthOf };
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
    putSource: (caller, name, settings) => sources.put(name, settings, caller.name),
    deleteSource: (caller, name) => sources.delete(name, caller.name),
    pushManifests: async (caller, name, body) => sources.push(name, await manifestsIn(body), caller.name),
    refreshSource: (_, name) => sources.refresh(name),

    getRules: async (_, source) => editable(await getSource(store, source)),
    editRules: ({ name: by }, source, edit) => sources.changeRules(source, by, (lists) => withEdit(lists, edit, by)),
    addRule: ({ name: by }, source, rule) => sources.changeRules(source, by, (lists) => withRule(lists, rule, by)),
    previewRule: (_, source, request) => engine.previewRule(source, request),

    listRevisions: (_, query) => listRevisions(store, query),
    getRevision: (_, id) => getRevision(live, id),
    exportRevision: async (_, id, format, origin) => revisionFile(await getRevision(live, id), format, origin),

    countObjects: (_, filter) => objectFacets(store, filter),
    listObjects: (_, query) => listObjects(store, query),
    getObject: async (_, id) => ({ ...(await getObject(store, id)), health: healthOf(id) }),

    countReconciliations: (_, filter) => reconciliationFacets(store, filter),
    async listReconciliations(_, query) {
      const page = await listReconciliations(store, query);
      return { ...page, items: await withHealth(live, page.items) };
    },
    getReconciliation: (_, id) => getLiveReconciliation(live, id),
    decide: (caller, id, decision, request) => decide(store, caller.name, id, decision, request),
    decideBatch: (caller, decision, request) => decideBatch(store, caller.name, decision, request),
    async comment(caller, id, comment) {
      await addComment(store, caller.name, id, comment);
      return getLiveReconciliation(live, id);
    },
    exportReconciliation: async (_, id, format, origin) =>
      reconciliationFile(await getLiveReconciliation(live, id), format, origin),

    listHistory: (_, query) => listHistory(store, query),
    compare: (_, request) => compareTexts(request),

    createShare: (caller, request) => createShare(store, caller.name, request),
    listShares: (_, query) => listShares(store, query),
    revokeShare: (caller, id) => revokeShare(store, caller.name, id),
    getShared: (token) => getShared(live, token),
    getSharedMember: (token, id) => getSharedMember(live, token, id),
  };
}
