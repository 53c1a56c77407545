import { isObject, own, textAt, type Json, type JsonObject } from "../manifest/json";

/**
 * `skip`: never written or deleted. `hook`: only by a revision's steps. `create-only`: written only while it is missing. `keep`: never pruned.
 * `never-deleted`: nor recreated. `merge` and `apply`: Flux's and Argo CD's partial manifests. `prune-last`: deleted
 * after the rest of its batch. `force`: recreated if a change is refused. `drift-stays`: written only as its manifest changes.
 */
export type Effect =
  | "skip"
  | "hook"
  | "create-only"
  | "keep"
  | "never-deleted"
  | "merge"
  | "apply"
  | "prune-last"
  | "force"
  | "drift-stays";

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
const HOOK = "it is a hook, and runs only as a step of a revision that calls for it";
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
  {
    key: `${FLUX}/force`,
    value: /^enabled$/i,
    effect: "force",
    live: true,
    label: true,
    meaning: "it may be recreated",
  },
  {
    key: "helm.toolkit.fluxcd.io/driftDetection",
    value: /^disabled$/i,
    effect: "drift-stays",
    live: true,
    label: true,
    meaning: "its drift is left alone",
  },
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

const KEYS = new Set(CONVENTIONS.map(({ key }) => key));

/** Whether people put this label or annotation on a live object to instruct a deployer, or Driftgate. */
export function isInstruction(key: string): boolean {
  return key.startsWith("driftgate.io/") || CONVENTIONS.some((row) => row.live && row.key === key);
}

/** The reason why one of these effects holds for an object, or null if none does. */
export function conventionFor(
  effects: readonly Effect[],
  manifest: JsonObject | null,
  observed: JsonObject | null = null,
): string | null {
  if (!hasConventions(manifest) && !hasConventions(observed)) return null;
  for (const row of CONVENTIONS.filter(({ effect }) => effects.includes(effect))) {
    const stated = valueIn(manifest, row);
    const value = stated ?? (row.live && valueIn(observed, row));
    if (value) return `${stated ? "Its manifest" : "The live object"} has ${row.key}: ${value}, so ${row.meaning}.`;
  }
  return null;
}

function hasConventions(object: JsonObject | null): boolean {
  const metadata = own(object, "metadata");
  return hasKnownKey(own(metadata, "annotations")) || hasKnownKey(own(metadata, "labels"));
}

function hasKnownKey(map: Json | undefined): boolean {
  if (isObject(map)) for (const key in map) if (KEYS.has(key)) return true;
  return false;
}

function valueIn(object: JsonObject | null, { key, value, label }: Convention): string | undefined {
  return (label ? ["annotations", "labels"] : ["annotations"])
    .flatMap((map) => textAt(object, "metadata", map, key)?.split(",") ?? [])
    .map((part) => part.trim())
    .find((part) => value.test(part));
}
