import { hash } from "node:crypto";
import { groupBy } from "../manifest/group-by";
import { groupKindOf, groupOf, identityOf, refOf, type KubeObject, type ObjectRef } from "../manifest/identity";
import { listAt, textAt, type Json } from "../manifest/json";
import { rulesSchema, type Unit } from "../model/records";
import type { Rule } from "../rules/rule";
import { literalGlob } from "../text/glob";

/** What an autoscaler, or a deployer's own object, says may differ. */
export type Excuse = { kind: "scaled"; target: string } | { kind: "ignored"; unit: Unit; by: string; entries: Json[] };

export const AUTOSCALER = { apiVersion: "autoscaling/v2", kind: "HorizontalPodAutoscaler" };
export const REPLICAS = "spec.replicas";
const SCALED = "An autoscaler scales it.";
const MOST_NAMES = 64;
const LONGEST_RELEASE_NAME = 53;

const AUTOSCALERS = [groupKindOf(AUTOSCALER), "ScaledObject.keda.sh"];

/** Each deployer's own kind: which unit it stands for, and where it lists what to ignore. */
const DEPLOYER_KINDS: Partial<Record<string, { unitOf: (object: KubeObject) => Unit; list: string[] }>> = {
  "Application.argoproj.io": { unitOf: (object) => unitAt("application", object), list: ["ignoreDifferences"] },
  "Kustomization.kustomize.toolkit.fluxcd.io": {
    unitOf: (object) => unitAt("kustomization", object),
    list: ["ignore"],
  },
  "HelmRelease.helm.toolkit.fluxcd.io": { unitOf: releaseOf, list: ["driftDetection", "ignore"] },
};

/** Its objects lie wherever the deployer runs, and speak for objects in other namespaces. */
export function isDeployersKind(kind: string): boolean {
  return Object.hasOwn(DEPLOYER_KINDS, kind);
}

/** Whether `excuseIn` needs the whole objects of this `Kind.group`. */
export function mayExcuse(kind: string): boolean {
  return AUTOSCALERS.includes(kind) || isDeployersKind(kind);
}

export function excuseIn(object: KubeObject): Excuse | null {
  const own = DEPLOYER_KINDS[groupKindOf(object)];
  if (own) {
    const by = `The ${object.kind}'s ${own.list.join(".")}`;
    return { kind: "ignored", unit: own.unitOf(object), by, entries: listAt(object, "spec", ...own.list) };
  }
  const [apiVersion = "apps/v1", kind = "Deployment", name] = ["apiVersion", "kind", "name"].map((key) =>
    textAt(object, "spec", "scaleTargetRef", key),
  );
  if (!AUTOSCALERS.includes(groupKindOf(object)) || name === undefined) return null;
  return { kind: "scaled", target: identityOf({ apiVersion, kind, name, namespace: refOf(object).namespace }) };
}

function unitAt(kind: Unit["kind"], { metadata }: KubeObject): Unit {
  return { kind, name: metadata.name, namespace: textAt(metadata, "namespace") ?? "" };
}

/** The release that helm-controller makes of a HelmRelease, by where its records are. */
function releaseOf(object: KubeObject): Unit {
  const target = textAt(object, "spec", "targetNamespace");
  const full = textAt(object, "spec", "releaseName") ?? [target, object.metadata.name].filter(Boolean).join("-");
  const name = full.length > LONGEST_RELEASE_NAME ? `${full.slice(0, 40)}-${hash("sha256", full).slice(0, 12)}` : full;
  const namespace = textAt(object, "spec", "storageNamespace") ?? textAt(object.metadata, "namespace") ?? "";
  return { kind: "release", name, namespace };
}

/** All of a cluster's excuses, as rules for each unit. */
export class Excuses {
  readonly #scaled = new Set<string>();
  readonly #lists: Map<string, Extract<Excuse, { kind: "ignored" }>[]>;

  constructor(all: readonly Excuse[]) {
    for (const excuse of all) if (excuse.kind === "scaled") this.#scaled.add(excuse.target);
    const lists = all.filter((excuse) => excuse.kind === "ignored");
    this.#lists = groupBy(lists, ({ unit }) => unit.name);
  }

  /** The deployer's own object for this unit, if the cluster has it. */
  listOf({ kind, name, namespace }: Unit): Extract<Excuse, { kind: "ignored" }> | undefined {
    return this.#lists
      .get(name)
      ?.find(({ unit }) => unit.kind === kind && unit.namespace === (namespace ?? unit.namespace));
  }

  rulesFor(unit: Unit, refs: readonly ObjectRef[]): { rules: Rule[]; warnings: string[] } {
    const { by = "", entries = [] } = this.listOf(unit) ?? {};
    // One by one, so that an entry which cannot be read takes no other with it.
    const read = entries.map((entry) => rulesSchema.safeParse([entry]));
    const ignored = read.flatMap(({ data = [] }) => data.map((rule) => ({ ...rule, reason: `${by} says so.` })));
    const warnings = read.flatMap(({ success }, index) =>
      success ? [] : [`${by} has an entry, number ${index + 1}, that Driftgate cannot read. It is not honoured.`],
    );
    const scaled = this.#scaled.size > 0 ? refs.filter((ref) => this.#scaled.has(identityOf(ref))) : [];
    return { rules: [...scalingRules(scaled), ...ignored], warnings };
  }
}

function scalingRules(refs: readonly ObjectRef[]): Rule[] {
  return [...groupBy(refs, (ref) => identityOf({ ...ref, name: "" })).values()].flatMap((alike) => {
    const [{ apiVersion, kind, namespace }] = alike;
    const names = alike.map(({ name }) => literalGlob(name)).sort();
    return Array.from({ length: Math.ceil(names.length / MOST_NAMES) }, (_, index) => ({
      match: {
        group: groupOf(apiVersion),
        kind,
        namespace: namespace ?? "",
        name: names.slice(index * MOST_NAMES, (index + 1) * MOST_NAMES),
      },
      paths: [REPLICAS],
      compare: "ignore",
      reason: SCALED,
    }));
  });
}
