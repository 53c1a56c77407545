import type { Facade } from "../api/facade";
import { OPERATIONS, type Route } from "../api/operations";
import { may, mayEverywhere, maySomewhere } from "../model/may";
import type { Identity } from "../model/records";
import { PARTICIPANT, refuseIf, requireRole, whyNotManageAccess, type Requirement } from "../model/requirement";
import { whyNotAddRule, whyNotEditRules, whyNotManageSources } from "../model/source-rights";
import { getObject } from "../store/objects";
import { getReconciliationRow } from "../store/reconciliations";
import { getRevisionRow } from "../store/revisions";
import { previewAsSeen, withinScope } from "../store/scope";
import { getShare } from "../store/shares";
import { getSource } from "../store/sources";
import type { Reader } from "../store/store";
import {
  checkSourceChange,
  checkSourceRemoval,
  decideWithinReach,
  rulesAsSeenBy,
  sourceAsSeenBy,
} from "./scope-checks";

type Method = (...args: never[]) => unknown;

/** The facade's methods that act for a caller. */
type Guarded = {
  [Name in keyof Facade]: Facade[Name] extends (...args: infer Args) => unknown
    ? Args extends [Identity, ...unknown[]]
      ? Name
      : never
    : never;
}[keyof Facade];

type ClosedRoute = { [R in Route]: (typeof OPERATIONS)[R]["role"] extends Requirement ? R : never }[Route];

interface Guard<Call extends Method> {
  /** The caller must hold this operation's role somewhere. */
  route: ClosedRoute;
  /** Throws unless they also hold it for what the call is about. */
  check?: (...args: Parameters<Call>) => unknown;
  /** For a call that may go ahead in part, or whose answer may be shown in part. */
  around?: (call: Call, ...args: Parameters<Call>) => ReturnType<Call>;
}

/** A method that takes a caller does not compile until it has its entry. */
type Guards = { [Name in Guarded]: Guard<Facade[Name]> };

/** Pages call the facade directly, so this is where roles are enforced. */
export function guarded(facade: Facade, guards: Guards): Facade {
  type Call = (caller: Identity, ...rest: unknown[]) => unknown;
  const methods = Object.entries(guards as unknown as Record<Guarded, Guard<Call>>).map(([name, guard]) => {
    const call = (facade as unknown as Record<Guarded, Call>)[name as Guarded].bind(facade);
    const checked: Call = async (caller, ...rest) => {
      requireRole(caller, OPERATIONS[guard.route].role);
      await guard.check?.(caller, ...rest);
      return guard.around ? guard.around(call, caller, ...rest) : call(caller, ...rest);
    };
    return [name, checked] as const;
  });
  return { ...facade, ...Object.fromEntries(methods) };
}

/**
 * What each call needs beyond its operation's role. One that only reads needs nothing more, as long as it reads
 * `withinScope`. Each check looks its subject up that way first, so that only what the caller can see is "forbidden".
 */
export function guardsOf({ db, vault }: Reader): Guards {
  const seenBy = (caller: Identity): Reader => withinScope({ db, vault }, caller.grants);

  async function onReconciliation(caller: Identity, role: Requirement, id: string): Promise<void> {
    requireRole(caller, role, (await getReconciliationRow(seenBy(caller), id)).object);
  }
  async function onSource(caller: Identity, role: Requirement, source: string): Promise<void> {
    requireRole(caller, role, { source, cluster: (await getSource(seenBy(caller), source)).cluster });
  }
  function asAuditor(caller: Identity): void {
    refuseIf(mayEverywhere(caller, "admin") ? null : "The audit log needs the admin role with no limit.");
  }
  function asKeeperOfAccess(caller: Identity): void {
    refuseIf(whyNotManageAccess(caller));
  }

  return {
    listTokens: { route: "GET /tokens" },
    createToken: { route: "POST /tokens" },
    revokeToken: { route: "DELETE /tokens/{id}" },
    enableToken: { route: "POST /tokens/{id}/enable", check: asKeeperOfAccess },
    listPeople: { route: "GET /people", check: asKeeperOfAccess },
    removePerson: { route: "POST /people/remove", check: asKeeperOfAccess },

    metrics: {
      route: "GET /metrics",
      check: (caller) =>
        refuseIf(
          mayEverywhere(caller, "viewer")
            ? null
            : "Metrics count everything, so they need the viewer role with no limit.",
        ),
    },
    overview: {
      route: "GET /overview",
      async around(call, caller) {
        const overview = await call(caller);
        const clusters = overview.clusters.filter(({ name }) => maySomewhere(caller, "viewer", { cluster: name }));
        return { ...overview, clusters };
      },
    },
    confirmCluster: {
      route: "POST /clusters/{name}/confirm",
      check: (caller, name) => refuseIf(whyNotManageSources(caller, name)),
    },

    listSources: {
      route: "GET /sources",
      async around(call, caller, query) {
        const page = await call(caller, query);
        return { ...page, items: page.items.map((source) => sourceAsSeenBy(caller, source)) };
      },
    },
    getSource: {
      route: "GET /sources/{name}",
      around: async (call, caller, name) => sourceAsSeenBy(caller, await call(caller, name)),
    },
    putSource: {
      route: "PUT /sources/{name}",
      check: (caller, name, settings) => checkSourceChange({ db, vault }, caller, name, settings),
    },
    previewSettings: {
      route: "POST /sources/{name}/settings/preview",
      around: async (call, caller, ...rest) => previewAsSeen(caller, await call(caller, ...rest)),
      check: (caller, name, settings) => checkSourceChange({ db, vault }, caller, name, settings),
    },
    deleteSource: {
      route: "DELETE /sources/{name}",
      check: async (caller, name) => checkSourceRemoval(caller, await getSource(seenBy(caller), name)),
    },
    pushManifests: {
      route: "PUT /sources/{name}/manifests",
      check: (caller, name) => onSource(caller, "submitter", name),
    },
    createPreview: {
      route: "POST /sources/{name}/previews",
      around: async (call, caller, ...rest) => previewAsSeen(caller, await call(caller, ...rest)),
      check: (caller, name) => onSource(caller, PARTICIPANT, name),
    },
    getPreview: {
      route: "GET /previews/{id}",
      around: async (call, caller, id) => previewAsSeen(caller, await call(caller, id)),
    },
    refreshSource: {
      route: "POST /sources/{name}/refresh",
      check: (caller, name) => onSource(caller, PARTICIPANT, name),
      async around(call, caller, name) {
        await call(caller, name);
        return sourceAsSeenBy(caller, await getSource(seenBy(caller), name));
      },
    },
    gateManifest: {
      route: "GET /sources/{name}/gate-manifest",
      // Whoever has the path can speak for the API server, in any of the gate's namespaces.
      check: async (caller, name) =>
        refuseIf(whyNotManageSources(caller, (await getSource(seenBy(caller), name)).cluster)),
    },

    getRules: {
      route: "GET /sources/{name}/rules",
      around: async (call, caller, name) =>
        rulesAsSeenBy(caller, await getSource(seenBy(caller), name), await call(caller, name)),
    },
    editRules: {
      route: "PUT /sources/{name}/rules",
      check: async (caller, name) => refuseIf(whyNotEditRules(caller, await getSource(seenBy(caller), name))),
    },
    addRule: {
      route: "POST /sources/{name}/rules",
      async around(call, caller, name, request) {
        const source = await getSource(seenBy(caller), name);
        refuseIf(whyNotAddRule(caller, source, request.rule));
        return rulesAsSeenBy(caller, source, await call(caller, name, request));
      },
    },
    previewRule: {
      route: "POST /sources/{name}/rules/preview",
      async check(caller, name, { objectId, scope }) {
        const source = await getSource(seenBy(caller), name);
        const { namespace } = await getObject(seenBy(caller), objectId);
        const match = scope === "object" && namespace !== null ? { namespace } : {};
        refuseIf(whyNotAddRule(caller, source, { match }));
      },
      async around(call, caller, name, request) {
        const preview = await call(caller, name, request);
        return { ...preview, items: preview.items.filter(({ object }) => may(caller, "viewer", object)) };
      },
    },

    listRevisions: { route: "GET /revisions" },
    getRevision: { route: "GET /revisions/{id}" },
    exportRevision: { route: "GET /revisions/{id}/export" },
    countObjects: { route: "GET /objects/facets" },
    listObjects: { route: "GET /objects" },
    getObject: { route: "GET /objects/{id}" },
    countReconciliations: { route: "GET /reconciliations/facets" },
    listReconciliations: { route: "GET /reconciliations" },
    getReconciliation: { route: "GET /reconciliations/{id}" },
    exportReconciliation: { route: "GET /reconciliations/{id}/export" },
    listFights: { route: "GET /fights" },
    listHistory: { route: "GET /history" },
    listAudit: { route: "GET /audit", check: asAuditor },
    exportAudit: { route: "GET /audit/export", check: asAuditor },
    listPolicies: { route: "GET /policies" },
    compare: { route: "POST /compare" },

    decide: {
      route: "POST /reconciliations/{id}/approve",
      check: (caller, id) => onReconciliation(caller, "approver", id),
    },
    decideBatch: {
      route: "POST /reconciliations/approve",
      around: (call, caller, decision, request) =>
        decideWithinReach(seenBy(caller), caller, request, (allowed) => call(caller, decision, allowed)),
    },
    comment: {
      route: "POST /reconciliations/{id}/comments",
      check: (caller, id) => onReconciliation(caller, PARTICIPANT, id),
    },

    createShare: {
      route: "POST /shares",
      async check(caller, { reconciliationId, revisionId = "" }) {
        if (reconciliationId !== undefined) return onReconciliation(caller, PARTICIPANT, reconciliationId);
        const { cluster, source } = await getRevisionRow(seenBy(caller), revisionId);
        requireRole(caller, PARTICIPANT, { cluster, source });
      },
    },
    listShares: { route: "GET /shares" },
    enableShare: { route: "POST /shares/{id}/enable", check: asKeeperOfAccess },
    revokeShare: {
      route: "DELETE /shares/{id}",
      async check(caller, id) {
        const { person, source, reconciliationId, revisionId } = await getShare(seenBy(caller), id);
        if (person === caller.person) return;
        if (reconciliationId !== null) return onReconciliation(caller, "admin", reconciliationId);
        const { cluster } = await getRevisionRow(seenBy(caller), revisionId ?? "");
        requireRole(caller, "admin", { cluster, source, namespace: null });
      },
    },
  };
}
