/**
 * `skip` and `hook`: never written or deleted. `create-only`: written only while it is missing. `keep`: never pruned.
 * `never-deleted`: nor recreated. `merge` and `apply`: Flux's and Argo CD's partial manifests. `prune-last`: deleted
 * after the rest of its batch.
 */
export type Effect = "skip" | "hook" | "create-only" | "keep" | "never-deleted" | "merge" | "apply" | "prune-last";

/** An annotation by which another deployer is told how to treat an object. */
export interface Convention {
  key: string;
  /** Tested against each comma-separated part of the value. */
  value: RegExp;
  effect: Effect;
  /** Whether it also counts on the live object. */
  live?: true;
  /** Whether it also counts as a label. */
  label?: true;
  /** Completes "Its manifest has KEY: VALUE, so …". */
  meaning: string;
}

const ARGO = "argocd.argoproj.io";
const FLUX = "kustomize.toolkit.fluxcd.io";
const HOOK = "it is a hook, and Driftgate runs no hooks";
const LEFT_ALONE = { effect: "skip", live: true, label: true, meaning: "it is left alone" } as const;
const KEPT = { effect: "keep", live: true, meaning: "it is never pruned" } as const;
const PARTIAL = { live: true, meaning: "other deployers' fields stay" } as const;

export const SYNC_WAVE = `${ARGO}/sync-wave`;

/** The first row that fits gives the reason. */
export const CONVENTIONS: readonly Convention[] = [
  { key: `${ARGO}/hook`, value: /^Skip$/, effect: "skip", meaning: "it is left alone" },
  { key: `${ARGO}/hook`, value: /^(?!Skip$)./, effect: "hook", meaning: HOOK },
  // Helm 2 marked ordinary CRDs so, and Argo CD applies them as such.
  { key: "helm.sh/hook", value: /^(?!crd-install$)./, effect: "hook", meaning: HOOK },
  { key: `${FLUX}/reconcile`, value: /^disabled$/i, ...LEFT_ALONE },
  { key: `${FLUX}/ssa`, value: /^Ignore$/i, ...LEFT_ALONE },
  { key: `${FLUX}/ssa`, value: /^IfNotPresent$/i, effect: "create-only", label: true, meaning: "it is never updated" },
  { key: `${FLUX}/ssa`, value: /^Merge$/i, effect: "merge", label: true, ...PARTIAL },
  { key: `${ARGO}/sync-options`, value: /^ServerSideApply=true$/, effect: "apply", ...PARTIAL },
  { key: `${FLUX}/prune`, value: /^disabled$/i, label: true, ...KEPT },
  { key: `${ARGO}/sync-options`, value: /^Prune=false$/, ...KEPT },
  {
    key: "helm.sh/resource-policy",
    value: /^keep$/i,
    effect: "never-deleted",
    live: true,
    meaning: "it is never pruned or recreated",
  },
  { key: `${ARGO}/sync-options`, value: /^PruneLast=true$/, effect: "prune-last", meaning: "it is pruned last" },
];
