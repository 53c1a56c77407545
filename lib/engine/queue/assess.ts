import { hash } from "node:crypto";
import type { Cluster } from "../../cluster/cluster";
import { NEVER_RECREATED } from "../../kinds/recreation";
import { substanceOf } from "../../manifest/bookkeeping";
import { describeRef, groupKindOf, refOf, type KubeObject } from "../../manifest/identity";
import { canonicalJson } from "../../manifest/json-text";
import { scrub } from "../../manifest/secret";
import { isDiscovered } from "../../model/source-types";
import { needsConfirmation } from "../../model/why-not";
import {
  barePlan,
  digestOf,
  planApplied,
  planDeletion,
  planHook,
  shapeOfKind,
  whyKept,
  type Detail,
  type PlanInput,
  type WantedObject,
} from "../../plan";
import type { Answer, Findings, Write } from "../../plan/types";
import { summarise, summariseQuiet } from "../../report/summary";
import { isWatchedInside } from "../../review/enforce";
import type { CurrentPlan } from "../../review/follow-plan";
import type { Rule } from "../../rules/rule";
import { definitionIn, placedAt } from "../../sources/placement";
import type { Store } from "../../store/store";
import type { Context } from "../context";
import { askCluster, type Answered } from "./ask-cluster";
import { asDeployed } from "./deployers";
import { summaryOf, whyNotDriftYet } from "./discovered";
import { observes, type Entry, type Inputs, type Wanted } from "./entry";
import { withHookName } from "./hooks";
import type { Registry } from "./registry";
import { compareWithReplaced } from "./replaced";
import { situate } from "./situate";
import { judged, uidOf, type Comparable, type Situation } from "./situation";

/** The source's side of a plan, with namespaces resolved. */
export interface Target extends Pick<Wanted, "endedRules" | "hashValue" | "writers"> {
  desired: KubeObject;
  previous: KubeObject | null;
  rules: Rule[];
  adopt: string[];
  sealedNames?: string[];
}

/** A plan, with what it was made from. `write` holds Secret values. */
export interface Assessment extends CurrentPlan, Inputs {
  summary: string;
  write: Write | null;
  answers: ReadonlySet<Answer["kind"]>;
  findings?: Findings | undefined;
}

const TRIES = 5;

/** One version of an object is hashed for its review, for the plan before its write, and for the write's intent. */
const substances = new WeakMap<KubeObject, string>();

/** Plans one object against the cluster. It always reaches a plan: whatever goes wrong makes this one object `unknown`. */
export async function assess(
  context: Context,
  entry: Entry,
  { wanted, situation: first }: Inputs,
  { detail = "brief", afresh = false }: { detail?: Detail; afresh?: boolean } = {},
): Promise<Assessment> {
  const { store, log } = context;
  const cluster = context.cluster.actingAs(wanted.source.serviceAccount);
  const target = targetOf(entry, wanted);
  let situation = first;
  try {
    for (let tries = 0; tries < TRIES; tries++) {
      if (situation.kind !== "comparable" && situation.kind !== "prunable")
        return bare(entry, wanted, situation, target.desired);
      const aim = situation.observed ? target : { ...target, desired: asDeployed(entry, wanted, target.desired) };
      const answered =
        situation.kind === "prunable"
          ? await planPrune({ ...context, cluster }, entry, situation.observed)
          : await askCluster(
              cluster,
              (wanted.hook ? planHook : planApplied)(planInputOf(aim, situation, detail)),
              situation,
            );
      const unsettled =
        answered &&
        isDiscovered(wanted.source) &&
        (await whyNotDriftYet(context, { wanted, situation }, answered.planned.plan));
      if (unsettled) return bare(entry, wanted, judged("unknown", unsettled, situation.observed), target.desired);
      if (answered?.planned.plan.verdict === "create") {
        const replaces = await compareWithReplaced(cluster, context.registry, wanted, target.desired);
        if (replaces) answered.planned.plan.replaces = replaces;
      }
      if (answered) return await withTerms(store, cluster, { wanted, situation }, answered, afresh);
      situation = await situate(context, entry, true);
    }
    return bare(
      entry,
      wanted,
      judged("unknown", "The object changes too often for a dry run to be had."),
      target.desired,
    );
  } catch (error) {
    const secrets = situation.observed ? [target.desired, situation.observed] : [target.desired];
    const message = scrub(`Planning failed: ${String(error)}`, secrets);
    log.error({ object: describeRef(wanted.ref), stack: scrub((error as Error).stack ?? "", secrets) }, message);
    // Neither object is shown, since showing one may be what failed.
    return bare(entry, wanted, judged("unknown", message), null);
  }
}

export function targetOf({ previous }: Entry, wanted: Wanted): Target {
  const { manifest, ref, source, rules, sealedNames, endedRules, hashValue, writers } = wanted;
  const { adopt = [] } = source;
  return {
    desired: wanted.hook ? withHookName(wanted, placedAt(manifest, ref)) : placedAt(manifest, ref),
    previous: previous && placedAt(previous.manifest, ref),
    rules,
    endedRules,
    hashValue,
    writers,
    adopt,
    sealedNames,
  };
}

export function planInputOf(target: Target, { observed, openApi }: Comparable, detail: Detail): PlanInput {
  return { observed, shape: shapeOfKind(openApi, target.desired), detail, ...target };
}

export function substanceHash({ vault }: Pick<Store, "vault">, observed: KubeObject | null): string {
  if (!observed) return vault.hash("null");
  const known = substances.get(observed) ?? hash("sha256", canonicalJson([uidOf(observed), substanceOf(observed)]));
  substances.set(observed, known);
  return vault.hash(known);
}

/** Adds what an approval of the plan would be given for. */
async function withTerms(
  store: Store,
  cluster: Cluster,
  { wanted, situation }: Inputs,
  { planned, answers }: Answered,
  afresh: boolean,
): Promise<Assessment> {
  const { plan, doubt, omitted } = planned;
  const { source, ref } = wanted;
  const proposal = observes(wanted) ? null : planned.proposal;
  // A uid ties any other plan to its cluster. Without this, an approved create would hold for a namesake too.
  const place = situation.observed ? "" : cluster.fingerprint;
  const terms = proposal && { ...proposal.terms, subject: place + proposal.terms.subject };
  const digest = terms && digestOf(terms, store.vault.digestKey);
  const basis = plan.verdict === "in-sync" || observes(wanted) ? "" : basisOf(store, wanted, situation.observed);
  const doomed = digest && needsConfirmation(plan) ? situation.observed : null;
  const isWatched = doomed && (await isWatchedInside(store, { cluster: cluster.name, source: source.name, ...ref }));
  return {
    wanted,
    situation,
    plan: isWatched ? { ...plan, takesAlong: await cluster.takenAlong(doomed, afresh) } : plan,
    summary: summaryOf(wanted, plan) ?? (omitted === undefined ? summarise(plan) : summariseQuiet(omitted)),
    doubt,
    digest,
    basis,
    write: proposal?.write ?? null,
    findings: planned.findings,
    answers,
  };
}

function basisOf(store: Store, wanted: Wanted, observed: KubeObject | null): string {
  return store.vault.hash(
    [wanted.hash, wanted.claim === null, wanted.settingsHash, substanceHash(store, observed)].join(),
  );
}

function bare({ previous }: Entry, wanted: Wanted, situation: Situation, desired: KubeObject | null): Assessment {
  const { verdict, message } =
    situation.kind === "judged"
      ? situation
      : ({ verdict: "unknown", message: "Its kind has another scope than was assumed." } as const);
  const severity = verdict === "invalid" || verdict === "unknown" ? "error" : "warning";
  const { rival: source, code } = situation.kind === "judged" ? situation : {};
  const plan = barePlan(verdict, {
    desired: wanted.claim === null ? null : desired,
    observed: situation.observed,
    manifests: [wanted.manifest, previous?.manifest ?? null],
    problems: [{ severity, message, ...(code && { code }), ...(source && { code: "held-elsewhere", source }) }],
  });
  return {
    wanted,
    situation,
    plan,
    summary: summarise(plan),
    doubt: null,
    digest: null,
    basis: "",
    write: null,
    answers: new Set(),
  };
}

/** Plans a delete, with the cluster answering by a dry run. Null if the object went or was replaced meanwhile. */
async function planPrune({ cluster, registry }: Context, entry: Entry, observed: KubeObject): Promise<Answered | null> {
  const answer = await cluster.delete(refOf(observed), { uid: uidOf(observed) }, { dryRun: true });
  if (answer.kind === "refused" && [404, 409].includes(answer.code)) return null;
  const contents = groupKindOf(observed) in NEVER_RECREATED ? await cluster.countContents(observed) : null;
  const wanted = contents ? wantedWithin(registry, entry, observed) : [];
  const resolution = await cluster.resolve(observed);
  const shape = shapeOfKind(resolution.kind === "served" ? resolution.openApi : null, observed);
  const manifests = [entry.wanted.manifest, entry.previous?.manifest ?? null];
  const planned = planDeletion({
    observed,
    shape,
    answer,
    contents,
    wanted,
    wasInSync: entry.previous !== null,
    manifests,
  });
  return { planned, answers: new Set([answer.kind]) };
}

function wantedWithin(registry: Registry, entry: Entry, holder: KubeObject): WantedObject[] {
  const kind = definitionIn(holder)?.groupKind;
  return registry
    .all()
    .map(({ wanted }) => wanted)
    .filter(({ ref }) => (kind === undefined ? ref.namespace === holder.metadata.name : groupKindOf(ref) === kind))
    .filter(({ claim, manifest }) => claim !== null || whyKept(manifest, null) !== null)
    .map(({ ref, source }) => ({ name: describeRef(ref), isOwn: source.name === entry.wanted.source.name }));
}
