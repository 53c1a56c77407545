import { provenanceOf } from "../../manifest/provenance";
import { barePlan } from "../../plan";
import type { Problem } from "../../plan/types";
import { summarise } from "../../report/summary";
import { placedAt } from "../../sources/placement";
import type { Assessment } from "./assess";

/**
 * The plan to show for a Kustomization, HelmRelease or Application whose objects could not all be rendered. It is
 * `unknown`, and keeps its own differences. A change that can be approved keeps its verdict too, since it may be the cure.
 */
export function withUnrendered(assessment: Assessment): Pick<Assessment, "plan" | "summary"> {
  const { wanted, situation, digest } = assessment;
  const message = provenanceOf(wanted.manifest).unrendered;
  if (message === undefined || wanted.claim === null) return assessment;
  const problem: Problem = { severity: digest ? "warning" : "error", code: "unrendered", message };
  const own =
    assessment.plan.verdict === "in-sync"
      ? barePlan("unknown", {
          desired: placedAt(wanted.manifest, wanted.ref),
          observed: situation.observed,
          problems: [],
        })
      : assessment.plan;
  const problems = [problem, ...own.problems];
  if (digest) return { plan: { ...own, problems }, summary: assessment.summary };
  const plan = { ...own, verdict: "unknown" as const, problems };
  return { plan, summary: summarise(plan) };
}
