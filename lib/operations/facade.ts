import type { Logger } from "pino";
import type { Facade, Identity } from "../api/facade";
import { changesFor } from "../auth/changes";
import type { Access } from "../auth/open-access";
import { removePerson } from "../auth/people";
import { createToken, enableToken, revokeToken, tokensOf } from "../auth/tokens";
import type { ClusterLink } from "../cluster/cluster";
import type { FetchAccess } from "../config/credentials";
import type { Router } from "../engine/routing/router";
import { listFights } from "../fights/list";
import { mayAcross, reachOf } from "../model/may";
import { PARTICIPANT } from "../model/requirement";
import { addComment, decide, decideBatch } from "../review/decide";
import { listPolicies } from "../review/policies";
import { getFullObject, getLiveReconciliation, getRevision, withHealth, type LiveReader } from "../review/read";
import { createShare, enableShare, getShared, getSharedMember, makerOf, revokeShare } from "../review/shares";
import type { GateListener } from "../gate/listener";
import { checkDelivery } from "../sources/git/webhook";
import { manifestsIn } from "../sources/pushed-manifests";
import { editable } from "../sources/rules";
import { listAudit } from "../store/audit-list";
import type { Topic } from "../store/db/change-feed";
import { countOpenStates, countVerdicts, objectFacets, reconciliationFacets } from "../store/facets";
import { listHistory } from "../store/history";
import { MARKS, objectPlaces } from "../store/marks";
import { listObjects } from "../store/objects";
import { listPeople } from "../store/people";
import { getPreview, savePreview } from "../store/previews";
import { listReconciliations } from "../store/reconciliations";
import { listRevisions } from "../store/revisions";
import { messageAsSeen, withinScope } from "../store/scope";
import { listShares } from "../store/shares";
import { findSource, getSource, listSources } from "../store/sources";
import type { Store } from "../store/store";
import { databaseAnswers, scrape } from "../upkeep/metrics";
import { compareTexts } from "./compare";
import { auditFile, reconciliationFile, revisionFile } from "./downloads";
import { gateManifest, withListenerState } from "./gates";
import { guarded, guardsOf } from "./guards";
import { maySeePreview } from "./scope-checks";

interface Parts extends Access {
  store: Store;
  engines: Router;
  clusters: ClusterLink[];
  listener: GateListener | undefined;
  fetching: FetchAccess;
  log: Logger;
  publicUrl: string | undefined;
  isReady: () => boolean;
}

/** Whatever is read for a caller is read through `seenBy`. Whatever else they may do is settled by `guardsOf`. */
export function createFacade(parts: Parts): Facade {
  const { store, engines, listener, fetching, auth, provider, log, publicUrl, isReady } = parts;
  const live: LiveReader = { db: store.db, vault: store.vault, healthOf: (objects) => engines.healthOf(objects) };
  const seenBy = ({ grants }: Identity): LiveReader => ({
    ...withinScope(live, grants),
    async healthOf(objects) {
      const found = [...(await engines.healthOf(objects))];
      return new Map(
        found.map(([id, health]) => [id, { ...health, message: messageAsSeen({ grants }, health.message) }]),
      );
    },
  });
  async function seenThrough(link: string): Promise<LiveReader> {
    const { person, grants } = await makerOf(store, link);
    return withinScope(live, await auth.stillHeld(person, grants));
  }
  const facade: Facade = {
    publicUrl,
    logFailure: (error, context) => log.error({ err: error, ...context }, "A request failed"),
    // Asked last, since the server may begin to stop while the database is being asked.
    isReady: async () => (await databaseAnswers(store)) && isReady(),
    metrics: async () => ({
      name: "metrics.txt",
      type: "text/plain; version=0.0.4",
      text: await scrape(store, engines, listener ? [listener.metrics] : []),
    }),

    identify: (credentials) => auth.identify(credentials),
    signIn: (token, address) => auth.signIn(token, address),
    provider,
    signOut: (session) => auth.signOut(session),

    listTokens: (caller, query) => tokensOf(store, caller, query),
    createToken: (caller, request) => createToken(store, caller, request),
    revokeToken: (caller, id) => revokeToken(store, caller, id),
    enableToken: (caller, id) => enableToken(store, caller, id),
    listPeople: (_, query) => listPeople(store, query),
    removePerson: (caller, person) => removePerson(store, caller, person),

    overview: async (caller) => ({
      verdicts: await countVerdicts(seenBy(caller)),
      states: await countOpenStates(seenBy(caller)),
      clusters: await engines.clusters(),
      databaseProblem: store.health.problem,
    }),
    confirmCluster: (caller, name) => engines.confirm(name, caller),
    changes: (credentials, signal) =>
      changesFor(
        { auth, feed: store.changes, markOf: (caller, topic) => markOf(checked, seenBy(caller), caller, topic) },
        credentials,
        signal,
      ),

    async listSources(caller, query) {
      const page = await listSources(seenBy(caller), query);
      return { ...page, items: page.items.map((source) => withListenerState(source, listener)) };
    },
    getSource: async (caller, name) => withListenerState(await getSource(seenBy(caller), name), listener),
    putSource: async (caller, name, settings) => withListenerState(await engines.put(name, settings, caller), listener),
    gateManifest: async (caller, name, query) => gateManifest(await getSource(seenBy(caller), name), query, parts),
    deleteSource: (caller, name) => engines.of(name).sources.delete(name, caller),
    async pushManifests(caller, name, body, commit) {
      const { cluster } = await getSource(store, name);
      const reach = reachOf(caller, ["submitter"], { cluster, source: name });
      const manifests = await manifestsIn(body);
      return engines.of(name).sources.push(name, manifests, caller, reach, commit);
    },
    previewSettings: async (_, name, settings) =>
      engines.on(settings.cluster ?? (await findSource(store, name))?.cluster).previewSettings(name, settings),
    async deliverWebhook(name, delivery) {
      await checkDelivery(store, fetching, name, delivery);
      await engines.of(name).sources.poke(name);
    },
    async createPreview(caller, name, body) {
      const source = await getSource(store, name);
      const reach = reachOf(caller, PARTICIPANT, { cluster: source.cluster, source: name });
      const { namespaces } = reach;
      const compareSecrets = mayAcross(caller, "submitter", source, reach);
      const trial = await engines
        .of(name)
        .previewPush({ name, manifests: await manifestsIn(body), compareSecrets }, reach);
      return store.transaction((transaction) => savePreview(transaction, { ...trial, namespaces }, caller.name));
    },
    getPreview: (caller, id) => getPreview(store, id, (preview) => maySeePreview(store, caller, preview)),
    refreshSource: (_, name) => engines.of(name).sources.refresh(name),

    getRules: async (caller, source) => editable(await getSource(seenBy(caller), source)),
    editRules: (caller, source, edit) => engines.of(source).editRules(source, edit, caller),
    addRule: (caller, source, rule) => engines.of(source).addRule(source, rule, caller),
    previewRule: (_, source, request) => engines.of(source).previewRule(source, request),

    listRevisions: (caller, query) => listRevisions(seenBy(caller), query),
    getRevision: (caller, id) => getRevision(seenBy(caller), id),
    exportRevision: async (caller, id, format, origin) =>
      revisionFile(seenBy(caller), await getRevision(seenBy(caller), id), format, origin),

    countObjects: (caller, filter) => objectFacets(seenBy(caller), filter),
    listObjects: (caller, query) => listObjects(seenBy(caller), query),
    async getObject(caller, id) {
      const object = await getFullObject(seenBy(caller), id, (row) => engines.planInFull(row));
      return { ...object, health: (await seenBy(caller).healthOf([object])).get(id) ?? null };
    },

    countReconciliations: (caller, filter) => reconciliationFacets(seenBy(caller), filter),
    async listReconciliations(caller, query) {
      const page = await listReconciliations(seenBy(caller), query);
      return { ...page, items: await withHealth(seenBy(caller), page.items) };
    },
    getReconciliation: (caller, id) => getLiveReconciliation(seenBy(caller), id),
    decide: (caller, id, decision, request) => decide(store, caller, id, decision, request),
    decideBatch: (caller, decision, request) => decideBatch(store, caller, decision, request),
    async comment(caller, id, comment) {
      await addComment(store, caller, id, comment);
      return getLiveReconciliation(seenBy(caller), id);
    },
    exportReconciliation: async (caller, id, format, origin) =>
      reconciliationFile(await getLiveReconciliation(seenBy(caller), id), format, origin),

    listFights: (caller, query) => listFights(seenBy(caller), query),
    listHistory: (caller, query) => listHistory(seenBy(caller), query),
    listAudit: (_, query) => listAudit(store, query),
    exportAudit: (_, filter) => Promise.resolve(auditFile(store, filter)),
    listPolicies: (caller) => listPolicies(store, caller),
    compare: (_, request) => compareTexts(request),

    createShare: (caller, request) => createShare(store, caller, request),
    listShares: (caller, query) => listShares(seenBy(caller), query),
    revokeShare: (caller, id) => revokeShare(store, caller, id),
    enableShare: (caller, id) => enableShare(store, caller, id),
    getShared: async (token) => getShared(await seenThrough(token), token),
    getSharedMember: async (token, id) => getSharedMember(await seenThrough(token), token, id),
  };
  const checked = guarded(facade, guardsOf(store));
  return checked;
}

/** Sums up what the caller sees of a topic, so that they hear of no change outside it. `reader` is in their scope. */
async function markOf(facade: Facade, reader: LiveReader, caller: Identity, topic: Topic): Promise<string> {
  if (topic === "clusters") {
    const { clusters, databaseProblem } = await facade.overview(caller);
    return JSON.stringify([clusters, databaseProblem]);
  }
  if (topic === "health") return JSON.stringify([...(await reader.healthOf(await objectPlaces(reader)))]);
  return MARKS[topic](reader);
}
