import { hash } from "node:crypto";
import { NEVER_RECREATED } from "../../kinds/recreation";
import { substanceOf } from "../../manifest/bookkeeping";
import { describeRef, groupKindOf, refOf, type KubeObject } from "../../manifest/identity";
import { canonicalJson } from "../../manifest/json-text";
import { scrub } from "../../manifest/secret";
import { needsConfirmation } from "../../model/why-not";
import { barePlan, digestOf, planDeletion, shapeOfKind, whyKept, type Detail, type WantedObject } from "../../plan";
import type { Answer, Write } from "../../plan/types";
import { summarise, summariseQuiet } from "../../report/summary";
import { isWatchedInside } from "../../review/enforce";
import type { CurrentPlan } from "../../review/follow-plan";
import { definitionIn, placedAt } from "../../sources/placement";
import type { Store } from "../../store/store";
import type { Context } from "../context";
import { compare, type Comparison, type Target } from "./compare";
import { observes, type Entry, type Registry, type Wanted } from "./registry";
import { judged, situate, uidOf, type Situation } from "./situation";

/** A plan, with what it was made from. `write` holds Secret values. */
export interface Assessment extends CurrentPlan {
  wanted: Wanted;
  situation: Situation;
  summary: string;
  write: Write | null;
  answers: ReadonlySet<Answer["kind"]>;
}

const TRIES = 5;

/** Always reaches a plan: whatever goes wrong makes this one object `unknown`. */
export async function assess(
  context: Context,
  entry: Entry,
  wanted: Wanted,
  first: Situation,
  { detail = "brief", afresh = false }: { detail?: Detail; afresh?: boolean } = {},
): Promise<Assessment> {
  const { store, registry, log } = context;
  const cluster = context.cluster.actingAs(wanted.source.serviceAccount);
  const target = targetOf(entry, wanted);
  let situation = first;
  try {
    for (let tries = 0; tries < TRIES; tries++) {
      if (situation.kind !== "comparable" && situation.kind !== "prunable")
        return bare(entry, wanted, situation, target.desired);
      const comparison =
        situation.kind === "prunable"
          ? await compareDropped({ ...context, cluster }, entry, situation.observed)
          : await compare(cluster, target, situation, detail);
      if (comparison) {
        const { planned, answers } = comparison;
        const { plan, doubt, omitted } = planned;
        const proposal = observes(wanted) ? null : planned.proposal;
        // A uid ties any other plan to its cluster. Without this, an approved create would hold for a namesake too.
        const place = situation.observed ? "" : cluster.fingerprint;
        const terms = proposal && { ...proposal.terms, subject: place + proposal.terms.subject };
        const digest = terms && digestOf(terms, store.vault.digestKey);
        const basis = plan.verdict === "in-sync" || observes(wanted) ? "" : basisOf(store, wanted, situation.observed);
        const doomed = digest && needsConfirmation(plan) ? situation.observed : null;
        const isWatched =
          doomed &&
          (await isWatchedInside(store, { cluster: cluster.name, source: wanted.source.name, ...wanted.ref }));
        return {
          wanted,
          situation,
          plan: isWatched ? { ...plan, takesAlong: await cluster.takenAlong(doomed, afresh) } : plan,
          summary: omitted === undefined ? summarise(plan) : summariseQuiet(omitted),
          doubt,
          digest,
          basis,
          write: proposal?.write ?? null,
          answers,
        };
      }
      situation = await situate(context.cluster, registry, entry, true);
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

export function targetOf({ previous }: Entry, { manifest, ref, source, rules, sealedNames }: Wanted): Target {
  const { adopt = [] } = source;
  return {
    desired: placedAt(manifest, ref),
    previous: previous && placedAt(previous.manifest, ref),
    rules,
    adopt,
    sealedNames,
  };
}

/** One version of an object is hashed for its review, for the plan before its write, and for the write's intent. */
const substances = new WeakMap<KubeObject, string>();

export function substanceHash({ vault }: Store, observed: KubeObject | null): string {
  if (!observed) return vault.hash("null");
  const known = substances.get(observed) ?? hash("sha256", canonicalJson([uidOf(observed), substanceOf(observed)]));
  substances.set(observed, known);
  return vault.hash(known);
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
  const plan = barePlan(verdict, {
    desired: wanted.claim === null ? null : desired,
    observed: situation.observed,
    manifests: [wanted.manifest, previous?.manifest ?? null],
    problems: [{ severity: verdict === "invalid" || verdict === "unknown" ? "error" : "warning", message }],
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
async function compareDropped(
  { cluster, registry }: Context,
  entry: Entry,
  observed: KubeObject,
): Promise<Comparison | null> {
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
