import { DERIVED_ONCE } from "../kinds/derived";
import { groupKindOf, type KubeObject } from "../manifest/identity";
import { listAt, objectOf } from "../manifest/json";
import type { Plan, Planned } from "./plan";
import { planObject, type PlanInput } from "./plan-object";
import type { Answer } from "./question";
import { ANY_KIND } from "./shape";

export type LocalInput = Omit<PlanInput, "removeUnowned" | "keepDerived">;

const NO_CLUSTER: Answer = {
  kind: "unavailable",
  doubt: { cause: "outage", message: "Without a cluster, admission and validation are unknown." },
};

/** Plans one object by the local merge alone, and warns of what its inputs leave unknown. */
export function planLocally(input: LocalInput): Planned {
  const { desired, observed, previous, shape } = input;
  const placed = (manifest: KubeObject): KubeObject => (observed ? inNamespaceOf(manifest, observed) : manifest);
  // The previous manifest tells better which fields are ours.
  const removeUnowned = observed !== null && !previous && listAt(observed.metadata, "managedFields").length === 0;
  const asking = planObject({
    ...input,
    desired: placed(desired),
    previous: previous && placed(previous),
    removeUnowned,
    keepDerived: DERIVED_ONCE.has(groupKindOf(desired)),
  });
  let step = asking.next();
  while (!step.done) step = asking.next(NO_CLUSTER);

  const { plan } = step.value;
  const caveats = [
    shape === ANY_KIND &&
      `There is no schema for ${desired.kind}, so its lists are compared whole and its defaults are unknown. Add its CRD.`,
    removeUnowned &&
      plan.fields.some((field) => field.class === "removed") &&
      "The observed object has no managedFields, so a field that only it has counts as removed, whoever set it. Export it with --show-managed-fields.",
  ];
  return { ...step.value, plan: withWarnings({ ...plan, verified: false }, caveats) };
}

export function withWarnings(plan: Plan, messages: readonly (string | false | null)[]): Plan {
  const warnings = messages.flatMap((message) => (message ? [{ severity: "warning", message } as const] : []));
  return { ...plan, problems: [...plan.problems, ...warnings] };
}

/** Manifests often leave their namespace to whoever applies them. */
function inNamespaceOf(manifest: KubeObject, live: KubeObject): KubeObject {
  const metadata = objectOf(Object.entries({ ...manifest.metadata, namespace: live.metadata.namespace }));
  return { ...manifest, metadata } as KubeObject;
}
