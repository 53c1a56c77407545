import { describeRef, groupKindOf, refOf, type KubeObject } from "../manifest/identity";
import { bundledShape } from "./bundled-shape";
import { planLocally, withWarnings } from "./local-plan";
import type { Plan } from "./plan";
import type { PlanInput } from "./plan-object";

export interface Comparison extends Pick<PlanInput, "rules" | "adopt"> {
  desired: readonly KubeObject[];
  observed: readonly KubeObject[];
  /** CustomResourceDefinitions, besides any among the objects. */
  crds?: readonly KubeObject[];
}

/** A plan for each desired object, by the local merge alone. One at a time, so that a server can pause between. */
export function* compareObjects({ desired, observed, crds = [], rules, adopt }: Comparison): Generator<Plan, void> {
  const definitions = [...crds, ...desired, ...observed].filter(({ kind }) => kind === "CustomResourceDefinition");
  for (const manifest of desired) {
    const live = counterpartOf(manifest, observed);
    const shape = bundledShape(manifest, definitions);
    const observedAs = live && { ...live, apiVersion: manifest.apiVersion };
    const { plan } = planLocally({ desired: manifest, observed: observedAs, shape, rules, adopt });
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
