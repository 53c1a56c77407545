import type { Evidence } from "../manifest/evidence";
import type { Deployer, DeployerOrOwn, DiscoveredOrigin, Unit } from "./records/discovery";

export const DEPLOYER_NAMES: Record<Deployer, string> = {
  helm: "Helm",
  flux: "Flux",
  argocd: "Argo CD",
  kubectl: "kubectl",
  other: "Another deployer",
};

export const DEPLOYED_BY: Record<DeployerOrOwn, string> = { ...DEPLOYER_NAMES, own: "Your own sources" };

/** Completes "It is compared with …". */
export const EVIDENCE_NAMES: Record<Evidence, string> = {
  "helm-record": "Helm's release record",
  "last-applied": "the last-applied annotation",
  "managed-fields": "field ownership only",
};

/** `Helm release shop/web`. */
export function describeUnit({ deployer, unit }: { deployer: Deployer; unit: Unit }): string {
  const { kind, name, namespace } = unit;
  if (kind === "manager") return `Applied by ${name}${namespace === undefined ? "" : ` in ${namespace}`}`;
  const noun = {
    release: deployer === "flux" ? "Flux HelmRelease" : "Helm release",
    application: "Argo CD Application",
    kustomization: "Flux Kustomization",
  }[kind];
  return `${noun} ${namespace === undefined ? "" : `${namespace}/`}${name}`;
}

const DONE: Record<DiscoveredOrigin["action"], string> = {
  apply: "applied by",
  install: "installed by",
  upgrade: "upgraded by",
  rollback: "rolled back by",
  uninstall: "uninstalled by",
  remove: "no longer followed for",
};

/** `upgraded by Helm: revision 3, chart web-1.2.0`. */
export function describeDeployment({ deployer, action, release }: DiscoveredOrigin): string {
  const done = `${DONE[action]} ${deployer === "other" ? "its deployer" : DEPLOYER_NAMES[deployer]}`;
  if (!release) return done;
  const status = release.status === "deployed" ? "" : ` (${release.status})`;
  return `${done}: revision ${release.revision}${status}, chart ${release.chart}`;
}
