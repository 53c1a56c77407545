import { describeRef, groupKindOf, refOf, type KubeObject } from "../manifest/identity";
import { listAt, objectOf } from "../manifest/json";
import { bundledShape } from "./bundled-shape";
import type { Plan } from "./plan";
import { planObject, type PlanInput } from "./plan-object";
import type { Answer } from "./question";
import { ANY_KIND } from "./shape";

export interface Comparison extends Pick<PlanInput, "rules" | "adopt"> {
  desired: readonly KubeObject[];
  observed: readonly KubeObject[];
  /** CustomResourceDefinitions, besides any among the objects. */
  crds?: readonly KubeObject[];
}

const NO_CLUSTER: Answer = {
  kind: "unavailable",
  doubt: { cause: "outage", message: "Without a cluster, admission and validation are unknown." },
};

/** A plan for each desired object, by the local merge alone. One at a time, so that a server can pause between. */
export function* compareObjects({ desired, observed, crds = [], rules, adopt }: Comparison): Generator<Plan, void> {
  const definitions = [...crds, ...desired, ...observed].filter(({ kind }) => kind === "CustomResourceDefinition");
  for (const manifest of desired) {
    const live = counterpartOf(manifest, observed);
    const shape = bundledShape(manifest, definitions);
    const removeUnowned = live !== null && listAt(live.metadata, "managedFields").length === 0;
    const asking = planObject({
      desired: live ? inNamespaceOf(manifest, live) : manifest,
      observed: live && { ...live, apiVersion: manifest.apiVersion },
      shape,
      rules,
      adopt,
      removeUnowned,
    });
    let step = asking.next();
    while (!step.done) step = asking.next(NO_CLUSTER);

    const { plan } = step.value;
    const caveats = [
      !live && observed.length > 0 && `No observed object is ${describeRef(refOf(manifest))}.`,
      live &&
        live.apiVersion !== manifest.apiVersion &&
        `It was observed as ${live.apiVersion}, whose fields may differ.`,
      shape === ANY_KIND &&
        `There is no schema for ${manifest.kind}, so its lists are compared whole and its defaults are unknown. Add its CRD.`,
      removeUnowned &&
        plan.fields.some((field) => field.class === "removed") &&
        "The observed object has no managedFields, so a field that only it has counts as removed, whoever set it. Export it with --show-managed-fields.",
    ];
    const warnings = caveats.flatMap((message) => (message ? [{ severity: "warning", message } as const] : []));
    yield { ...plan, verified: false, problems: [...plan.problems, ...warnings] };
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

function inNamespaceOf(manifest: KubeObject, live: KubeObject): KubeObject {
  const metadata = objectOf(Object.entries({ ...manifest.metadata, namespace: live.metadata.namespace }));
  return { ...manifest, metadata } as KubeObject;
}
