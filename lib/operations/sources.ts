import type { SOURCES } from "../api/contracts/sources";
import type { RefPreview } from "../engine/preview/ref";
import { ApiError } from "../model/error";
import { may, mayAcross, mayEverywhere, mayInAll, reachOf } from "../model/may";
import type { Identity, Source, SourcePreview, SourceSettings, Trial } from "../model/records";
import { PARTICIPANT, refuseIf, requireRole, type Requirement } from "../model/requirement";
import { mayEditValues, whyNotChangeSource, whyNotManageSources, whyNotThroughout } from "../model/source-rights";
import { isDiscovered, isFetched } from "../model/source-types";
import { checkDelivery, sourcesBeside } from "../sources/git/webhook";
import { editionOf } from "../sources/edition";
import { withReadableValues } from "../sources/inline-values";
import { reachesAll } from "../sources/reach";
import { manifestsIn } from "../sources/types/push";
import { previewAsSeen } from "../store/as-seen";
import { getPreview, savePreview } from "../store/previews";
import { getRevisionRow } from "../store/revisions";
import { findSource, getSource, listSources } from "../store/sources";
import type { Reader } from "../store/store";
import { gateManifest, gateStatus, withListenerState } from "./gates";
import type { Handlers, Services, Viewer } from "./handler";
import { checkPullRequests, pokePullRequests } from "./pull-requests";
import { isRuleSeenBy, seesAll } from "./rules";

type AboutSource = Services & Viewer & { params: { name: string } };

export const sourceHandlers: Handlers<typeof SOURCES> = {
  listSources: {
    async run({ listener, caller, seen, query }) {
      const page = await listSources(seen, query);
      const items = page.items.map((source) => shownTo(caller, seen, withListenerState(source, listener)));
      return { ...page, items: await Promise.all(items) };
    },
  },
  getSource: {
    run: async ({ listener, caller, seen, params }) =>
      shownTo(caller, seen, withListenerState(await getSource(seen, params.name), listener)),
  },
  putSource: {
    check: checkSourceChange,
    async run({ store, engines, listener, fetching, caller, params, query, body }) {
      checkPullRequests(fetching, body);
      const saved = await engines.put(params.name, body, caller, undefined, query);
      return editableBy(caller, store, withListenerState(saved, listener));
    },
  },
  deleteSource: {
    check: checkManagesSource,
    run: ({ engines, caller, params: { name } }) => engines.of(name).sources.delete(name, caller),
  },
  refreshSource: {
    check: (context) => requireRoleForSource(context, PARTICIPANT),
    async run({ store, engines, fetching, caller, seen, params: { name } }) {
      await pokePullRequests({ store, fetching }, [name]);
      await engines.of(name).sources.refresh(name);
      return shownTo(caller, seen, await getSource(seen, name));
    },
  },
  pushManifests: {
    check: (context) => requireRoleForSource(context, "submitter"),
    async run({ store, engines, caller, params: { name }, query: { commit: hash, ...about }, body, origin }) {
      const { cluster } = await getSource(store, name);
      const reach = reachOf(caller, ["submitter"], { cluster, source: name });
      const manifests = await manifestsIn(body);
      const commit = hash === undefined ? undefined : { hash, ...about };
      const pushed = await engines.of(name).sources.push(name, manifests, caller, reach, commit);
      return { ...pushed, url: `${origin}/revisions/${pushed.revisionId}` };
    },
  },
  rollBackSource: {
    check: (context) => requireRoleForSource(context, PARTICIPANT),
    async run({ store, engines, caller, seen, params: { name }, body: { revisionId }, origin }) {
      const { cluster } = await getSource(store, name);
      if ((await getRevisionRow(seen, revisionId)).source !== name)
        throw new ApiError("invalid-request", `That is not a revision of ${name}.`);
      const reach = reachOf(caller, PARTICIPANT, { cluster, source: name });
      const made = await engines.of(name).sources.rollBack(name, revisionId, caller, reach);
      return { ...made, url: `${origin}/revisions/${made.revisionId}` };
    },
  },
  deliverWebhook: {
    // The delivery's signature is the whole authority.
    check: ({ store, fetching, params, body, headers }) =>
      checkDelivery(store, fetching, params.name, { body, headers }),
    async run({ store, engines, fetching, params }) {
      const lists = await sourcesBeside(store, params.name);
      await pokePullRequests({ store, fetching }, lists.flat());
      await Promise.all(lists.map((names) => engines.of(names[0]).sources.poke(names)));
    },
  },
  getGateManifest: {
    // Whoever has the path can speak for the API server, in any of the gate's namespaces.
    check: checkManagesSource,
    run: async ({ listener, clusters, seen, params, query }) =>
      gateManifest(await getSource(seen, params.name), query, { listener, clusters }),
  },
  getGateStatus: {
    run: async ({ listener, clusters, seen, params }) =>
      gateStatus(await getSource(seen, params.name), { listener, clusters }),
  },

  createPreview: {
    check: (context) => requireRoleForSource(context, PARTICIPANT),
    async run({ store, engines, caller, params: { name }, query: { ref }, body, origin }) {
      const source = await getSource(store, name);
      const reach = reachOf(caller, PARTICIPANT, { cluster: source.cluster, source: name });
      const compareSecrets = mayAcross(caller, "submitter", source, reach);
      const allowsFork = whyNotThroughout(caller, "approver", source) === null;
      const engine = engines.of(name);
      if (ref !== undefined && body.length > 0)
        throw new ApiError("invalid-request", "Send a ref or manifests, not both.");
      const trial =
        ref === undefined
          ? await engine.previewPush({ name, manifests: await manifestsIn(body), compareSecrets }, reach)
          : trialOf(await engine.previewRef({ name, ref, allowsFork, compareSecrets, evenIfUntouched: true }, reach));
      const preview = await store.transaction((transaction) =>
        savePreview(transaction, { ...trial, namespaces: reach.namespaces }, caller.name),
      );
      return { ...previewAsSeen(caller, preview), url: `${origin}/previews/${preview.id}` };
    },
  },
  getPreview: {
    run: async ({ store, caller, params }) =>
      previewAsSeen(caller, await getPreview(store, params.id, (preview) => maySeePreview(store, caller, preview))),
  },
  getSettingsProgress: {
    // The preview may be another admin's, and its steps name addresses.
    check: ({ caller }) => refuseIf(mayEverywhere(caller, "admin") ? null : "This needs the admin role with no limit."),
    run: async ({ engines, params: { name }, query }) => ({
      steps: await engines.on(query.cluster).sources.stepsOfTrial(name),
    }),
  },
  previewSettings: {
    check: checkSourceChange,
    async run({ store, engines, caller, params: { name }, body }) {
      const engine = engines.on(body.cluster ?? (await findSource(store, name))?.cluster);
      return previewAsSeen(caller, await engine.previewSettings(name, body));
    },
  },
};

function trialOf(preview: RefPreview): Trial {
  if (preview.kind === "untouched") throw new Error("A ref that was to be planned in any case was not.");
  if (preview.kind === "planned") return preview.trial;
  throw new ApiError(preview.cause === "conflict" ? "merge-conflict" : "invalid-manifest", preview.message);
}

async function requireRoleForSource({ caller, seen, params: { name } }: AboutSource, role: Requirement): Promise<void> {
  requireRole(caller, role, { source: name, cluster: (await getSource(seen, name)).cluster });
}

async function checkManagesSource({ caller, seen, params }: AboutSource): Promise<void> {
  refuseIf(whyNotManageSources(caller, (await getSource(seen, params.name)).cluster));
}

/** Refuses a change by which a limited admin would gain anything. */
async function checkSourceChange(context: AboutSource & { body: SourceSettings }): Promise<void> {
  const { store, caller, seen, params, body } = context;
  if (mayEverywhere(caller, "admin")) return;
  const before = await findSource(seen, params.name);
  refuseIf(whyNotChangeSource(caller, before, body));
  if (!before && (await findSource(store, params.name))) throw new ApiError("forbidden", "That name is not available.");
}

/** A preview shows live objects that its source may never hold, so it is only for those who could have named them. */
async function maySeePreview(reader: Reader, caller: Identity, preview: SourcePreview): Promise<boolean> {
  const source = await findSource(reader, preview.source);
  if (!source || !mayInAll(caller, "viewer", preview)) return false;
  const live = preview.objects.filter(({ plan }) => plan.observed !== null);
  return reachesAll(reader, source, live, reachOf(caller, ["viewer"], preview));
}

async function shownTo(caller: Identity, reader: Reader, source: Source): Promise<Source> {
  const mayEdit = whyNotThroughout(caller, "admin", source) === null;
  return sourceAsSeenBy(caller, mayEdit ? await editableBy(caller, reader, source) : source);
}

async function editableBy(caller: Identity, reader: Reader, source: Source): Promise<Source> {
  const shown = mayEditValues(caller) ? await withReadableValues(reader, source) : source;
  return { ...shown, edition: await editionOf(reader, source) };
}

/** A source's settings, rules and last error may name namespaces and objects that the caller must not learn of. */
function sourceAsSeenBy(caller: Identity, source: Source): Source {
  if (seesAll(caller, source)) return source;
  const { name, cluster, lastError } = source;
  const isKnown = (namespace: string | undefined): boolean =>
    namespace !== undefined && may(caller, "viewer", { cluster, source: name, namespace });
  const isSeen = isRuleSeenBy(caller, source);
  // Those who take part in all of it need the error to mend it.
  const mends = PARTICIPANT.some((role) => whyNotThroughout(caller, role, source) === null);
  const shown = {
    rules: source.rules.filter(isSeen),
    keptRules: source.keptRules.filter(isSeen),
    lastError: mends ? lastError : lastError && "The source has an error, which its admins can read.",
    partial: whyNotThroughout(caller, "viewer", source) !== null,
  };
  if (source.type === "gate") {
    const requesters = source.requesters?.filter((requester) => {
      const namespace = /serviceaccounts?:([^:]+)/.exec(requester)?.[1];
      return namespace === undefined || isKnown(namespace);
    });
    return { ...source, ...shown, namespaces: source.namespaces.filter(isKnown), requesters };
  }
  const { namespace, confine, serviceAccount } = source;
  return {
    ...source,
    ...shown,
    namespace: isKnown(namespace) ? namespace : undefined,
    confine: confine && { ...confine, namespaces: confine.namespaces?.filter(isKnown) },
    serviceAccount: isKnown(serviceAccount?.namespace) ? serviceAccount : undefined,
    ...(isDiscovered(source) && !isKnown(source.unit.namespace) && { unit: { ...source.unit, namespace: undefined } }),
    // Folders, values files and values are often named for the namespaces that they are about.
    ...(isFetched(source) && shown.partial && { exclude: undefined, helm: undefined }),
  };
}
