import { groupKindOf, type KubeObject } from "../manifest/identity";
import { textAt, type JsonObject } from "../manifest/json";
import { conventionFor, SYNC_WAVE } from "./conventions";
import { healthOf } from "./health";

export const OPERATIONS_OF_RELEASE = ["install", "upgrade", "rollback"] as const;
export type ReleaseOperation = (typeof OPERATIONS_OF_RELEASE)[number];

/** Before the changes, along with a wave of them, after them, and once a step has failed. */
export const HOOK_PHASES = ["pre", "sync", "post", "fail"] as const;
export type HookPhase = (typeof HOOK_PHASES)[number];

type Deletion = "before-creation" | "succeeded" | "failed";

/** What a manifest's annotations say of it as a hook. */
export interface Hook {
  deployer: "helm" | "argo";
  events: string[];
  /** Helm's weight, or Argo CD's wave. */
  weight: number;
  deletions: Deletion[];
}

export type HookEnding = { kind: "succeeded" } | { kind: "failed"; message: string };

const ARGO_EVENTS = { pre: "PreSync", sync: "Sync", post: "PostSync", fail: "SyncFail" };
const DELETIONS = new Map<string, Deletion>([
  ["before-hook-creation", "before-creation"],
  ["hook-succeeded", "succeeded"],
  ["hook-failed", "failed"],
  ["BeforeHookCreation", "before-creation"],
  ["HookSucceeded", "succeeded"],
  ["HookFailed", "failed"],
]);
/** Kinds that run to an end, which `status.phase` tells. */
const PHASED = ["Pod", "Workflow.argoproj.io"];

/** Null unless it is a hook. With both deployers' annotations it is Argo CD's, as it is to Argo CD. */
export function hookOf(manifest: JsonObject): Hook | null {
  if (conventionFor(["hook"], manifest) === null) return null;
  const listed = (key: string): string[] =>
    (textAt(manifest, "metadata", "annotations", key)?.split(",") ?? []).map((part) => part.trim()).filter(Boolean);
  const helms = (key: string): string[] => listed(`helm.sh/${key}`).map((part) => part.toLowerCase());
  const argos = listed("argocd.argoproj.io/hook");
  const isArgos = argos.length > 0;
  const weights = [...helms("hook-weight"), ...listed(SYNC_WAVE)];
  const weight = (isArgos ? weights.at(-1) : weights[0]) ?? "";
  const deletions = [...helms("hook-delete-policy"), ...listed("argocd.argoproj.io/hook-delete-policy")].flatMap(
    (policy) => DELETIONS.get(policy) ?? [],
  );
  return {
    deployer: isArgos ? "argo" : "helm",
    events: isArgos ? argos : helms("hook"),
    weight: /^[+-]?\d{1,15}$/.test(weight) ? Number(weight) : 0,
    deletions: deletions.length > 0 ? deletions : ["before-creation"],
  };
}

/** The deployer's name for the moment at which the hook runs, or null if it has no part in this phase and operation. */
export function eventOf({ deployer, events }: Hook, phase: HookPhase, operation: ReleaseOperation): string | null {
  const event = deployer === "argo" ? ARGO_EVENTS[phase] : `${phase}-${operation}`;
  return events.includes(event) && (deployer === "argo" || phase === "pre" || phase === "post") ? event : null;
}

/** The phases in which a manifest may run. An ordinary object has none, nor has a test or a delete hook. */
export function phasesOf(manifest: JsonObject): HookPhase[] {
  const hook = hookOf(manifest);
  if (!hook || conventionFor(["skip"], manifest) !== null) return [];
  return HOOK_PHASES.filter((phase) => OPERATIONS_OF_RELEASE.some((each) => eventOf(hook, phase, each) !== null));
}

/** Whether creating it does the work, so that an object which is already there is no stand-in for it. */
export function runsToAnEnd(object: KubeObject): boolean {
  return ["Job.batch", ...PHASED].includes(groupKindOf(object));
}

/** How a hook's live object has ended, or null while it runs. Helm waits only for what runs to an end. */
export function endingOf(live: KubeObject, deployer: Hook["deployer"]): HookEnding | null {
  const kind = groupKindOf(live);
  const { status, message, conditions } = healthOf(live);
  if (kind === "Job.batch") {
    const end = conditions.find(({ type, status }) => ["Complete", "Failed"].includes(type) && status === "True");
    if (end?.type === "Failed") return { kind: "failed", message: end.message ?? end.reason ?? "The Job failed" };
    return end ? { kind: "succeeded" } : null;
  }
  if (PHASED.includes(kind)) {
    const phase = textAt(live, "status", "phase");
    if (phase === "Succeeded") return { kind: "succeeded" };
    return phase === "Failed" || phase === "Error" ? { kind: "failed", message: `Its phase is ${phase}` } : null;
  }
  if (deployer === "helm" || status === "current") return { kind: "succeeded" };
  return status === "failed" ? { kind: "failed", message } : null;
}
