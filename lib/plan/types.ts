import type { Release } from "../kinds/managers";
import type { KubeObject, ObjectRef } from "../manifest/identity";
import type { Json, JsonObject } from "../manifest/json";
import type { PatchOperation } from "../manifest/patch";
import type { Kept } from "../rules/kept-value";
import type { Rule } from "../rules/rule";

export const VERDICTS = [
  "in-sync",
  "create",
  "update",
  "recreate",
  "delete",
  "invalid",
  "unknown",
  "orphaned",
  "skipped",
] as const;
export type Verdict = (typeof VERDICTS)[number];

export const TRIGGERING_CLASSES = ["immutable", "drifted", "removed", "added", "changed"] as const;
export const QUIET_CLASSES = ["ignored", "ride-along", "equivalent", "allocated", "defaulted", "foreign"] as const;
export type FieldClass = (typeof TRIGGERING_CLASSES)[number] | (typeof QUIET_CLASSES)[number];

/** In a preview, `drift` is whatever differs without the previewed change too. */
export const CAUSES = ["change", "drift"] as const;
export type Cause = (typeof CAUSES)[number];

/** One difference between desired and observed. A side that lacks the field has no key here. */
export interface Field {
  path: string;
  /** Where observed holds the field, if a list item above it has another index there. */
  observedPath?: string;
  class: FieldClass;
  triggers: boolean;
  reason: string;
  observed?: Json;
  desired?: Json;
  predicted?: Json;
  manager?: string;
  /** When `manager` last wrote to the object. Kubernetes keeps no time for a single field. */
  changedAt?: string;
  /** Writing it undoes something that was done in the cluster, where the manifest has not moved. */
  reverts?: true;
  /** It has no `desired` because nobody knows what was applied here. */
  desiredUnknown?: true;
  /** A preview adds this to each field that triggers. */
  cause?: Cause;
  /** A server adds this from its record. With `beganUnseen`, the drift was already there when it looked. */
  drift?: { firstSeenAt: string; beganUnseen: boolean };
}

/** Whether the field differs because the cluster moved, and not because the manifest did. */
export function isDrift({ triggers, class: fieldClass, reverts }: Field): boolean {
  return triggers && (fieldClass === "drifted" || reverts === true);
}

export const IMPACT_KINDS = [
  ...(["data-loss", "recreate", "recreate-loses", "finalizer", "version-retired", "claims-unchanged"] as const),
  ...(["delete", "deletes-contents", "deletes-wanted", "deletes-managed"] as const),
  ...(["restart", "scale", "scale-to-zero", "service-selector", "service-type", "service-address"] as const),
  ...(["access-changed", "access-gained", "access-lost"] as const),
  ...(["reverts-hand-edit", "reverts-deletion", "replaces-kept", "written-back"] as const),
];

export interface Impact {
  kind: (typeof IMPACT_KINDS)[number];
  message: string;
  paths: string[];
}

/**
 * `unverified` says why the API server has not checked the plan. `held-elsewhere`: another source has first claim.
 * `unrendered`: not all that Flux or Argo CD would deploy from the object could be rendered. `unserved`: neither the
 * cluster nor the source defines its kind.
 */
export const PROBLEM_CODES = ["unverified", "held-elsewhere", "unrendered", "unserved"] as const;

export interface Problem {
  severity: "error" | "warning";
  message: string;
  path?: string;
  /** Set where code has to tell it from the others. */
  code?: (typeof PROBLEM_CODES)[number];
  /** For `held-elsewhere`, the source that has the object. Not every reader may know of that source. */
  source?: string;
}

const NOT_CHECKED = "Not checked by the API server. ";

export function unverifiedWarning({ message }: Doubt): Problem {
  return { severity: "warning", code: "unverified", message: NOT_CHECKED + message };
}

/** The doubt's own words in an `unverifiedWarning`. */
export function whyUnverified({ message }: Problem): string {
  return message.slice(NOT_CHECKED.length);
}

/** The only way for a message to name another source, since this is what the store hides from those who may not know. */
export function describeRival(source: string): string {
  return `The source "${source}"`;
}

/** Objects of one kind, in one namespace, that the cluster deletes along with another. */
export interface TakenAlong {
  /** `Kind.group`. It is `*` for any kind, and `*.group` for any in that group. */
  kind: string;
  /** `*` for any. A Namespace has its own name here. */
  namespace: string | null;
  /** They could not be listed, so there may be none. */
  unlisted?: true;
}

export const ANYTHING: TakenAlong = { kind: "*", namespace: "*", unlisted: true };

/** Safe to store and show: Secret values are masked throughout. */
export interface Plan {
  verdict: Verdict;
  /** False where a dry run was needed and could not be had. `problems` then says why. */
  verified: boolean;
  fields: Field[];
  impacts: Impact[];
  /** For a delete or recreate, and only where a policy has to know. It is outside the digest. */
  takesAlong?: TakenAlong[];
  problems: Problem[];
  patch: PatchOperation[];
  /** The three objects leave out `status`, `managedFields` and `resourceVersion`. */
  desired: JsonObject | null;
  observed: JsonObject | null;
  predicted: JsonObject | null;
  /** Fields whose schema says `format: password`, as JSON Pointers without list indexes. It is outside the digest. */
  passwords?: string[];
  /**
   * For a create whose name Kustomize made from its content: how it differs from the object that it takes over from,
   * which is `observed` there. It is outside the digest.
   */
  replaces?: Omit<Plan, "replaces">;
}

/** The name of the object that a create takes over from. */
export function replacedName({ replaces }: Plan): string | undefined {
  return (replaces?.observed as KubeObject | null | undefined)?.metadata.name;
}

/**
 * Stands for the plan of an object that the local merge finds in sync. Most objects are, and nobody looks at them, so
 * their plans are written out only when asked for.
 */
export const BRIEF_PLAN: Plan = {
  verdict: "in-sync",
  verified: true,
  fields: [],
  impacts: [],
  problems: [
    {
      severity: "warning",
      message: "It was in sync when its plan was last stored. Its fields cannot be shown just now.",
    },
  ],
  patch: [],
  desired: null,
  observed: null,
  predicted: null,
};

/** What an approval would send to the cluster, unguarded. Holds Secret values. */
export type Write =
  | { verb: "create"; object: KubeObject }
  | { verb: "update"; patch: PatchOperation[] }
  | { verb: "delete" }
  /** `previous` is the old object in a form that can be created again, should `object` be refused. */
  | { verb: "recreate"; object: KubeObject; previous: KubeObject };

/** Why a plan is unverified. */
export interface Doubt {
  /**
   * `forbidden`: these credentials may not write. `prerequisite`: the namespace or CRD does not exist yet.
   * `outage`: the API server or a webhook did not answer. `quota`: the old object fills the quota that its
   * replacement needs. `aggregated`: the kind's API is not trusted with a dry run.
   */
  cause: "forbidden" | "prerequisite" | "outage" | "quota" | "aggregated";
  message: string;
}

/** Whether a dry run may yet be had. An approved write waits for that, and otherwise goes ahead without one. */
export function mayClear({ cause }: Doubt): boolean {
  return cause !== "quota" && cause !== "aggregated";
}

/** What a reviewer agrees to, as canonical texts. Holds Secret values; `digestOf` hashes it. */
export interface Terms {
  /** The object's identity and uid, and the verdict. */
  subject: string;
  /** One for each field written on desired's behalf. For a delete, one for each thing that is lost with the object. */
  writes: string[];
  /** The paths that the API server changes besides. */
  sideEffects: string[];
}

/** The planner's whole answer. Only `plan` may be stored or shown. */
export interface Planned {
  plan: Plan;
  /** Null unless the verdict is create, update, recreate or delete. */
  proposal: { write: Write; terms: Terms } | null;
  doubt: Doubt | null;
  /** Set only if `plan` is `BRIEF_PLAN`: how many fields it leaves out. */
  omitted?: number;
  /** Set if a live object was compared. */
  findings?: Findings;
}

/** What a comparison tells besides its plan. Paths are masked. */
export interface Findings {
  /** What was added by field managers that no table and no mark knows. */
  additions: { manager: string; path: string }[];
  /** The differences that a rule keeps out of the cluster. */
  overruled: string[];
  /** Those of them that the manifest made. */
  hidden: string[];
  /** The rules that keep a value where the manifest has since changed. */
  spent: Rule[];
  /** What a rule must say to keep one of the plan's fields at its live value. */
  keptAt(field: Field): Kept;
}

/**
 * What the planner needs the API server to judge. `create`, `patch` and `delete` are dry runs, with strict field
 * validation. The planner may ask the same question twice, to see whether the answer is stable.
 */
export type Question =
  | { verb: "create"; object: KubeObject }
  | { verb: "patch"; ref: ObjectRef; patch: PatchOperation[] }
  | { verb: "delete"; ref: ObjectRef }
  | { verb: "get"; ref: ObjectRef }
  /** The manifest that Helm's records have for the live object. The answer's object is null if they have none. */
  | { verb: "recall"; release: Release; observed: KubeObject };

/** The API server's `Status` for a request that it understood and turned down, a 404 included. */
export interface Refusal {
  kind: "refused";
  code: number;
  reason: string;
  /** May quote Secret values. */
  message: string;
  causes: { field?: string; message: string }[];
  /** Set if a ResourceQuota is the reason. It is `in-use` if the object would fit an empty namespace. */
  quota?: "in-use" | "exceeded";
}

export type Answer =
  /** `object` is null for a delete. `warnings` are the response's Warning headers. */
  { kind: "accepted"; object: KubeObject | null; warnings: string[] } | Refusal | { kind: "unavailable"; doubt: Doubt };

/** A computation that pauses for the API server's answers, and so needs no network of its own. */
export type Asking<Result> = Generator<Question, Result, Answer>;
