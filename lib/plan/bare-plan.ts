import type { KubeObject } from "../manifest/identity";
import { clean } from "./clean";
import type { Plan, Problem } from "./plan";
import { ANY_KIND } from "./shape";
import { shownPlan } from "./shown-plan";

interface Sides {
  desired: KubeObject | null;
  observed: KubeObject | null;
  problems: Problem[];
  /** Other manifests that its source has held for it. */
  manifests?: readonly (KubeObject | null)[];
}

/** The masked plan of an object that is not compared at all. */
export function barePlan(verdict: "delete" | "invalid" | "unknown" | "orphaned" | "skipped", sides: Sides): Plan {
  return shownPlan({
    ...sides,
    verdict,
    verified: verdict !== "unknown",
    desired: sides.desired && clean(sides.desired, ANY_KIND, []).object,
    manifests: [sides.desired, ...(sides.manifests ?? [])],
    predicted: null,
    shape: ANY_KIND,
    differences: [],
    impacts: [],
    patch: [],
  });
}
