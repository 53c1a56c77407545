import { ApiError } from "../model/error";
import { may, mayEverywhere, mayInAll, reachOf } from "../model/may";
import type {
  BatchRequest,
  BatchResult,
  Identity,
  ProblemDocument,
  Source,
  SourcePreview,
  SourceRules,
  SourceSettings,
} from "../model/records";
import { PARTICIPANT, refuseIf, whyForbidden } from "../model/requirement";
import { whyNotChangeSource, whyNotManageSources, whyNotThroughout } from "../model/source-rights";
import type { Rule } from "../plan/rule";
import { reachesAll } from "../sources/reach";
import { findReconciliations } from "../store/reconciliations";
import { withinScope } from "../store/scope";
import { findSource } from "../store/sources";
import type { Reader } from "../store/store";
import { soleText } from "../text/glob";

/** Passes on the items that the caller may decide, and answers for the rest in their places. `reader` is scoped. */
export async function decideWithinReach(
  reader: Reader,
  caller: Identity,
  request: BatchRequest,
  decide: (allowed: BatchRequest) => Promise<BatchResult>,
): Promise<BatchResult> {
  if (mayEverywhere(caller, "approver")) return decide(request);
  const rows = await findReconciliations(
    reader,
    request.items.map(({ id }) => id),
  );
  const reasons = new Map(rows.map(({ id, object }) => [id, whyForbidden(caller, "approver", object)]));
  const missing = new ApiError("not-found", "There is no such reconciliation.").problem;
  const problemOf = (reason?: string | null): ProblemDocument =>
    reason ? new ApiError("forbidden", reason).problem : missing;

  const decided = await decide({ ...request, items: request.items.filter(({ id }) => reasons.get(id) === null) });
  const outcomes = decided.items.values();
  return {
    items: request.items.map(
      ({ id }) =>
        (reasons.get(id) === null ? outcomes.next().value : undefined) ?? { id, problem: problemOf(reasons.get(id)) },
    ),
  };
}

/** Refuses a change by which a limited admin would gain anything. */
export async function checkSourceChange(
  reader: Reader,
  caller: Identity,
  name: string,
  settings: SourceSettings,
): Promise<void> {
  if (mayEverywhere(caller, "admin")) return;
  const before = await findSource(withinScope(reader, caller.grants), name);
  refuseIf(whyNotChangeSource(caller, before, settings));
  if (!before && (await findSource(reader, name))) throw new ApiError("forbidden", "That name is not available.");
}

export function checkSourceRemoval(caller: Identity, { cluster }: Source): void {
  refuseIf(whyNotManageSources(caller, cluster));
}

/** A source's settings, rules and last error may name namespaces and objects that the caller must not learn of. */
export function sourceAsSeenBy(caller: Identity, source: Source): Source {
  if (seesAll(caller, source)) return source;
  const { name, cluster, lastError } = source;
  const isKnown = (namespace: string | undefined): boolean =>
    namespace !== undefined && may(caller, "viewer", { cluster, source: name, namespace });
  const isSeen = seenBy(caller, source);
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
    // Folders, values files and values are often named for the namespaces that they are about.
    ...(source.type !== "push" && shown.partial && { exclude: undefined, helm: undefined }),
  };
}

export function rulesAsSeenBy(
  caller: Identity,
  source: Source,
  { rules, declared, version }: SourceRules,
): SourceRules {
  if (seesAll(caller, source)) return { rules, declared, version };
  const isSeen = seenBy(caller, source);
  return { rules: rules.filter(isSeen), declared: rules.slice(0, declared).filter(isSeen).length, version };
}

/** A preview shows live objects that its source may never hold, so it is only for those who could have named them. */
export async function maySeePreview(reader: Reader, caller: Identity, preview: SourcePreview): Promise<boolean> {
  const source = await findSource(reader, preview.source);
  if (!source || !mayInAll(caller, "viewer", preview)) return false;
  const live = preview.objects.filter(({ plan }) => plan.observed !== null);
  return reachesAll(reader, source, live, reachOf(caller, ["viewer"], preview));
}

/** Whoever may edit a source sends its settings and rules back, and would drop what they were not shown. */
function seesAll(caller: Identity, source: Source): boolean {
  const everywhere = { cluster: source.cluster, source: source.name, namespace: null };
  return may(caller, "viewer", everywhere) || whyNotThroughout(caller, "admin", source) === null;
}

function seenBy(caller: Identity, source: Source): (rule: Rule) => boolean {
  const { name, cluster } = source;
  const seesEachObject = whyNotThroughout(caller, "viewer", source) === null;
  return ({ match = {} }) =>
    match.namespace === undefined
      ? match.name === undefined || seesEachObject
      : may(caller, "viewer", { cluster, source: name, namespace: soleText(match.namespace) });
}
