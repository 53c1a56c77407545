import { hash } from "node:crypto";
import { needsConfirmation } from "../api/why-not";
import { describeRef, type KubeObject } from "../manifest/identity";
import { canonicalJson } from "../manifest/json-text";
import { scrub } from "../manifest/secret";
import { barePlan } from "../plan/bare-plan";
import { substanceOf } from "../plan/bookkeeping";
import { digestOf } from "../plan/digest";
import type { Write } from "../plan/plan";
import type { Detail } from "../plan/plan-object";
import type { Answer } from "../plan/question";
import { summarise, summariseQuiet } from "../plan/summary";
import { isWatchedInside } from "../review/enforce";
import type { CurrentPlan } from "../review/follow-plan";
import { placedAt } from "../sources/placement";
import type { Store } from "../store/store";
import type { Context } from "./context";
import { compare, type Target } from "./compare";
import { compareDropped } from "./prune";
import { observes, type Entry, type Wanted } from "./registry";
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
