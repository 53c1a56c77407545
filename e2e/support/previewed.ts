import { refOf } from "../../lib/manifest/identity";
import { bundledShape, planLocally } from "../../lib/plan";

/** One of a preview's objects, planned with no cluster. `more` replaces parts of its plan. */
export function previewed(desired, observed, more = {}) {
  const plan = {
    ...planLocally({ desired, observed, shape: bundledShape(desired) }).plan,
    verified: true,
    problems: [],
    ...more,
  };
  const ref = refOf(desired);
  return { ...ref, id: ref.name, cluster: "prod", verdict: plan.verdict, summary: "", cause: "change", plan };
}
