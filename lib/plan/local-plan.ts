import { DERIVED_ONCE } from "../kinds/derived";
import { describeRef, groupKindOf, refOf, type KubeObject } from "../manifest/identity";
import { listAt, objectOf } from "../manifest/json";
import { bundledShape } from "./bundled-shape";
import { lastAppliedOf } from "./history";
import { planObject, type PlanInput } from "./plan-object";
import { ANY_KIND } from "./shape";
import type { Answer, Plan, Planned } from "./types";

export type LocalInput = Omit<PlanInput, "removeUnowned" | "keepDerived">;

const NO_CLUSTER: Answer = {
  kind: "unavailable",
  doubt: { cause: "outage", message: "Without a cluster, admission and validation are unknown." },
};

interface Comparison extends Pick<PlanInput, "rules" | "adopt" | "self"> {
  desired: readonly KubeObject[];
  observed: readonly KubeObject[];
  /** CustomResourceDefinitions, besides any among the objects. */
  crds?: readonly KubeObject[];
  /** The manifests in Helm's records of the observed objects' releases. */
  recorded?: readonly KubeObject[];
}

/** Plans one object by the local merge alone, and warns of what its inputs leave unknown. */
export function planLocally(input: LocalInput): Planned {
  const { desired, observed, previous, shape } = input;
  const placed = (manifest: KubeObject): KubeObject => (observed ? inNamespaceOf(manifest, observed) : manifest);
  // The previous manifest tells better which fields are ours.
  const removeUnowned = observed !== null && !previous && listAt(observed.metadata, "managedFields").length === 0;
  const planned = planOffline({
    ...input,
    desired: placed(desired),
    previous: previous && placed(previous),
    removeUnowned,
    keepDerived: DERIVED_ONCE.has(groupKindOf(desired)),
  });
  const { plan } = planned;
  const hasRecord = Boolean(input.recorded ?? lastAppliedOf(observed));
  const caveats = [
    shape === ANY_KIND &&
      `There is no schema for ${desired.kind}, so its lists are compared whole and its defaults are unknown. Add its CRD.`,
    removeUnowned &&
      hasRecord &&
      plan.fields.some((field) => field.class === "foreign" && field.desired === undefined) &&
      "The observed object has no managedFields, so a field that no manifest had stays, even if a person added it. Export it with --show-managed-fields.",
    removeUnowned &&
      !hasRecord &&
      plan.fields.some((field) => field.class === "removed") &&
      "The observed object has no managedFields, so a field that only it has counts as removed, whoever set it. Export it with --show-managed-fields.",
  ];
  return { ...planned, plan: withWarnings({ ...plan, verified: false }, caveats) };
}

/** Runs the planner to its end with no cluster to answer it. */
export function planOffline(input: PlanInput): Planned {
  const asking = planObject(input);
  let step = asking.next();
  while (!step.done) step = asking.next(NO_CLUSTER);
  return step.value;
}

function withWarnings(plan: Plan, messages: readonly (string | false | null)[]): Plan {
  const warnings = messages.flatMap((message) => (message ? [{ severity: "warning", message } as const] : []));
  return { ...plan, problems: [...plan.problems, ...warnings] };
}

/** Manifests often leave their namespace to whoever applies them. */
function inNamespaceOf(manifest: KubeObject, live: KubeObject): KubeObject {
  const metadata = objectOf(Object.entries({ ...manifest.metadata, namespace: live.metadata.namespace }));
  return { ...manifest, metadata } as KubeObject;
}

/** A plan for each desired object, by the local merge alone. One at a time, so that a server can pause between. */
export function* compareObjects(comparison: Comparison): Generator<Plan, void> {
  const { desired, observed, crds = [], rules, adopt, self } = comparison;
  const definitions = [...crds, ...desired, ...observed].filter(({ kind }) => kind === "CustomResourceDefinition");
  for (const manifest of desired) {
    const live = counterpartOf(manifest, observed);
    const shape = bundledShape(manifest, definitions);
    const observedAs = live && { ...live, apiVersion: manifest.apiVersion };
    const recorded = live && counterpartOf(live, comparison.recorded ?? []);
    const { plan } = planLocally({ desired: manifest, observed: observedAs, recorded, shape, rules, adopt, self });
    yield withWarnings(plan, [
      !live && observed.length > 0 && `No observed object is ${describeRef(refOf(manifest))}.`,
      live &&
        live.apiVersion !== manifest.apiVersion &&
        `It was observed as ${live.apiVersion}, whose fields may differ.`,
    ]);
  }
}

/** Manifests often leave their namespace to whoever applies them. */
function counterpartOf(manifest: KubeObject, observed: readonly KubeObject[]): KubeObject | null {
  const { namespace, name } = refOf(manifest);
  const namesakes = observed.filter(
    (live) => live.metadata.name === name && groupKindOf(live) === groupKindOf(manifest),
  );
  const exact = namesakes.find((live) => refOf(live).namespace === namespace);
  return exact ?? namesakes.find((live) => namespace === null || refOf(live).namespace === null) ?? null;
}
