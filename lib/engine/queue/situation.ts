import { healthOf } from "../../kinds/health";
import { isAwaitingExpiry } from "../../kinds/workloads";
import { substanceOf } from "../../manifest/bookkeeping";
import type { KubeObject } from "../../manifest/identity";
import { equal, listAt, textAt, type JsonObject } from "../../manifest/json";
import type { Health } from "../../model/records";

/** The object can be compared with its manifest. */
export interface Comparable {
  kind: "comparable";
  observed: KubeObject | null;
  openApi: JsonObject | null;
  /** A CRD in the same source that has yet to be written, and so leaves the server unable to judge the object. */
  awaits: { name: string; verb: "created" | "updated" } | null;
  /** Its source only observes, and so may well have read-only credentials. */
  observing?: boolean;
  /** A hook is planned as if nothing had its name. */
  isHook?: boolean;
}

type BareVerdict = "unknown" | "invalid" | "orphaned" | "skipped";

/** All that a plan is made from, besides what the source wants. */
export type Situation =
  | Comparable
  /** It has left a source that may delete it. */
  | { kind: "prunable"; observed: KubeObject }
  | {
      kind: "judged";
      verdict: BareVerdict;
      message: string;
      /** The source that has first claim to the object, if that is the reason. */
      rival?: string;
      code?: "unserved";
      observed: KubeObject | null;
    }
  /** The object was given its identity while its kind's scope could only be guessed, and the guess was wrong. */
  | { kind: "misplaced"; observed: null }
  /** Neither the source nor the cluster holds it. */
  | { kind: "gone"; observed: null };

export function judged(
  verdict: BareVerdict,
  message: string,
  observed: KubeObject | null = null,
  rival?: string,
): Situation {
  return { kind: "judged", verdict, message, rival, observed };
}

/** Whether a plan made in one situation holds in the other. */
export function sameSituation(a: Situation, b: Situation): boolean {
  if (!sameSubstance(a.observed, b.observed) || isAwaitingExpiry(a.observed) !== isAwaitingExpiry(b.observed))
    return false;
  if (a.kind === "comparable") return b.kind === a.kind && a.openApi === b.openApi && equal(a.awaits, b.awaits);
  if (a.kind === "judged") return b.kind === a.kind && a.verdict === b.verdict && a.message === b.message;
  return a.kind === b.kind;
}

export function sameSubstance(a: KubeObject | null, b: KubeObject | null): boolean {
  if (a === b || !a || !b) return a === b;
  return uidOf(a) === uidOf(b) && isBeingDeleted(a) === isBeingDeleted(b) && equal(substanceOf(a), substanceOf(b));
}

export function healthIn(situation: Situation): Health | null {
  if (situation.observed) return healthOf(situation.observed);
  if (situation.kind === "comparable" && situation.isHook) return null;
  if (situation.kind === "comparable") return { status: "not-found", message: "Not in the cluster", conditions: [] };
  if (situation.kind !== "judged" || situation.verdict === "invalid") return null;
  return {
    status: situation.verdict === "unknown" ? "unknown" : "not-found",
    message: situation.message,
    conditions: [],
  };
}

export function uidOf(object: KubeObject): string {
  return textAt(object.metadata, "uid") ?? "";
}

export function isBeingDeleted(object: KubeObject): boolean {
  return textAt(object.metadata, "deletionTimestamp") !== undefined;
}

export function describeDeletion(object: KubeObject): string {
  const finalizers = listAt(object.metadata, "finalizers").filter((name) => typeof name === "string");
  const holder = finalizers.length > 0 ? `, and is held by the finalizer ${finalizers.join(" and ")}` : "";
  return `The ${object.kind} is being deleted${holder}.`;
}
