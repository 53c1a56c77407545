import { conventionFor } from "../kinds/conventions";
import type { MarkedWriters } from "../kinds/managers";
import { overlaps, printPath } from "../manifest/field-path";
import { identityOf, refOf, type KubeObject } from "../manifest/identity";
import { objectOf } from "../manifest/json";
import { canonicalJson } from "../manifest/json-text";
import { isSecret, scrub } from "../manifest/secret";
import { provenanceOf } from "../manifest/provenance";
import { ruleApplies, type Rule } from "../rules/rule";
import { clean } from "./clean";
import { partialOf, sparingOthers, waveWarnings, whyLeftMissing, whyShared, whySkipped } from "./conventions";
import type { Difference } from "./difference";
import { lastAppliedOf } from "./history";
import { findingsOf } from "./findings";
import { impactsOf } from "./impacts/impacts";
import { judgeObject } from "./judge/judge";
import type { Proposal } from "./judge/judgement";
import { markingReplaced } from "./kept-values";
import { claimsOf } from "./ownership";
import { fillPlaceholders } from "./placeholders/fill";
import { sparingForerunners } from "./present-deployer";
import { ANY_KIND, type Shape } from "./shape";
import { barePlan, shownPlan } from "./shown-plan";
import { whyOnlyStandsIn } from "./stand-ins";
import { statedValuesOf } from "./stated-values";
import { withStandingValues } from "./standing-values";
import { BRIEF_PLAN, type Asking, type Planned, type Terms } from "./types";
import { ruleWarnings, selectorWarnings, unverifiedWarnings } from "./warnings";

export type Detail = "full" | "brief";

export interface PlanInput {
  /** The manifest, with its namespace resolved. */
  desired: KubeObject;
  /** Null if the object does not exist. */
  observed: KubeObject | null;
  shape: Shape;
  /** The manifest that was last in sync or applied. */
  previous?: KubeObject | null;
  /** The manifest in Helm's record of the object's release, if that is at hand. It stands in for `previous`. */
  recorded?: KubeObject | null;
  rules?: readonly Rule[];
  /** Keep rules that are over. They excuse nothing, but the plan says when it replaces what one kept. */
  endedRules?: readonly Rule[];
  /** A keyed hash, by which a rule knows a value that is masked or long. */
  hashValue?: (text: string) => string;
  /** Field managers whose fields count as ours. */
  adopt?: readonly string[];
  /** Those of them that send this planner's patches, if Driftgate does not. */
  self?: readonly string[];
  /** Field managers that were marked as a person or as expected. */
  writers?: MarkedWriters;
  /** Keep derived defaults that have gone stale, without waiting for the API server to refuse their change. */
  keepDerived?: boolean;
  /** Take the fields that nobody owns to be ours, as for a pasted object that has lost its `managedFields`. */
  removeUnowned?: boolean;
  /** False leaves the annotations that instruct other deployers without effect. */
  conventions?: boolean;
  /** The names in its source that Kustomize made from ciphertext. */
  sealedNames?: readonly string[];
  /** `brief` gives `BRIEF_PLAN` for an object that the local merge finds in sync. */
  detail?: Detail;
}

/** Plans one object. It asks nothing of the API server if the local merge finds the object in sync. */
export function* planObject(input: PlanInput): Asking<Planned> {
  const { observed, shape, adopt = [], sealedNames, conventions = true } = input;
  const manifests = [input.desired, input.previous ?? null];
  const skipped = conventions
    ? (whySkipped(input.desired, observed) ?? whyLeftMissing(input))
    : whyOnlyStandsIn(input.desired);
  if (skipped !== null) {
    const problems = [{ severity: "warning", message: skipped } as const];
    const plan = barePlan("skipped", { desired: input.desired, observed, problems, manifests });
    return { plan, proposal: null, doubt: null };
  }
  const { manifest: given, problems: redrawn } = withStandingValues(input.desired, observed, input.previous);
  const rules = rulesFor(input.desired, input.rules ?? []);
  const { object: manifest, unselected } = clean(given, shape, rules, observed);
  const cleaned = (earlier?: KubeObject | null): KubeObject | null =>
    earlier ? clean(earlier, shape, rules, observed).object : null;
  const partial = conventions ? partialOf(manifest, observed) : null;
  const allClaims = observed ? claimsOf(observed, adopt, input.self, input.writers) : [];
  const claims = partial
    ? sparingOthers(allClaims, partial, adopt)
    : sparingForerunners(allClaims, provenanceOf(input.desired).applied?.evidence);
  const filled = fillPlaceholders({
    desired: manifest,
    previous:
      input.previous === given
        ? manifest
        : cleaned(input.previous && withStandingValues(input.previous, observed).manifest),
    observed,
    shape,
    claims: allClaims,
    sealedNames,
    isSubstituted: provenanceOf(input.desired).from !== undefined,
    conventions,
  });
  const { desired, previous } = filled;
  const values = statedValuesOf(desired, [observed, ...manifests], input.hashValue);
  const known = {
    stated: values,
    desired,
    observed,
    shape,
    rules,
    claims,
    removeUnowned: input.removeUnowned && !partial,
    keepDerived: input.keepDerived,
    previous,
    recorded: partial ? null : cleaned(input.recorded),
    lastApplied: cleaned(lastAppliedOf(observed)),
    whyDriftStays: conventions ? conventionFor(["drift-stays"], desired, observed) : null,
  };

  const whyNeverDeleted = (live: KubeObject): string | null =>
    conventions ? (conventionFor(["never-deleted"], desired, live) ?? whyShared(desired, live, adopt)) : null;
  const readRecord = previous || partial || input.recorded ? null : cleaned;
  const isForced = conventions && conventionFor(["force"], desired, observed) !== null;
  const judged = yield* judgeObject(known, { unfilled: filled.unfilled, whyNeverDeleted, isForced, readRecord });
  const sides = observed && { desired, observed, previous, shape, stated: values };
  const keeping = [...rules, ...rulesFor(input.desired, input.endedRules ?? [])];
  const judgement = sides ? markingReplaced(judged, keeping, sides) : judged;
  const findings = sides ? findingsOf(judgement, rules, sides, input) : undefined;
  const unwritten = [...unselected, ...filled.differences].filter(
    ({ path }) => !judgement.differences.some((other) => overlaps(other.path, path)),
  );
  const differences = [...judgement.differences, ...unwritten];
  if (input.detail === "brief" && judgement.verdict === "in-sync" && judgement.local)
    return { plan: BRIEF_PLAN, proposal: null, doubt: null, omitted: differences.length, findings };

  const proposal = "write" in judgement ? judgement : null;
  const doubt = proposal?.doubt
    ? { ...proposal.doubt, message: scrub(proposal.doubt.message, [desired, observed, ...manifests]) }
    : null;
  const plan = shownPlan({
    verdict: judgement.verdict,
    verified: doubt === null && judgement.verdict !== "unknown",
    differences,
    impacts: proposal ? impactsOf(proposal, observed) : [],
    problems: [
      ...judgement.problems,
      ...redrawn,
      ...(proposal && doubt ? unverifiedWarnings(proposal, doubt, desired, shape) : []),
      ...selectorWarnings(desired),
      ...(conventions ? waveWarnings(desired) : []),
      ...ruleWarnings(rules, shape, desired.kind),
    ],
    patch: proposal?.write.verb === "update" ? proposal.write.patch : [],
    // A section that a one-of rule leaves out is still shown as part of the manifest.
    desired: unselected.length > 0 ? clean(given, shape, []).object : desired,
    observed,
    predicted: proposal?.predicted ?? null,
    shape,
    manifests,
  });
  const stated = (): KubeObject => clean(given, ANY_KIND, rules).object;
  return {
    plan,
    doubt,
    findings,
    proposal: proposal && { write: proposal.write, terms: termsOf(proposal, stated(), observed) },
  };
}

/** `stringData` is compared as `data`, so a rule on one is a rule on the other. */
function rulesFor(object: KubeObject, rules: readonly Rule[]): Rule[] {
  const own = rules.filter((rule) => ruleApplies(rule, object));
  const folded = (path: string): string => path.replace(/^stringData\b/, "data");
  return isSecret(object) ? own.map((rule) => (rule.paths ? { ...rule, paths: rule.paths.map(folded) } : rule)) : own;
}

/** `stated` is the manifest, cleaned without a schema, so that the terms hold when its CRD arrives. */
function termsOf(proposal: Proposal, stated: KubeObject, observed: KubeObject | null): Terms {
  const { verdict, differences, sideEffects } = proposal;
  const fields = verdict === "create" ? [] : differences.filter(({ written }) => written).map(termOf);
  return {
    subject: canonicalJson([identityOf(refOf(stated)), observed?.metadata.uid ?? null, verdict]),
    writes: verdict === "update" ? fields : [canonicalJson(stated), ...fields],
    sideEffects: sideEffects.map(printPath),
  };
}

function termOf({ path, observed, desired, position }: Difference): string {
  return canonicalJson(objectOf(Object.entries({ path: printPath(path), observed, desired, position })));
}
