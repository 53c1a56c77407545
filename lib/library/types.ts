// The whole of what `driftgate/plan` promises. It imports nothing, so its users need no other package's types.

/** A Kubernetes object, as plain JSON or as `@kubernetes/client-node` gives it. */
export interface KubernetesObject {
  apiVersion?: string | undefined;
  kind?: string | undefined;
  metadata?: object | undefined;
}

/** `& Record` lets an object literal have a `spec`, and the other member admits classes and interfaces. */
type AnyObject = KubernetesObject | (KubernetesObject & Record<string, unknown>);

export interface PlanInput<Desired extends KubernetesObject = AnyObject> {
  /** Needs an `apiVersion`, a `kind` and a `metadata.name`. */
  desired: Desired;
  /** The live object as the API server gave it, with its `managedFields`. Null if it does not exist. */
  observed: AnyObject | null;
  /** The desired object that was last in sync. It tells drift from change. */
  previous?: AnyObject | null | undefined;
  rules?: readonly Rule[] | undefined;
  /** The CustomResourceDefinition of a custom resource, for its list keys and defaults. */
  crd?: AnyObject | undefined;
  /** The field manager that you write as, and any that you once did. Their fields go when desired drops them. */
  fieldManager?: string | readonly string[] | undefined;
}

/** `patch` and `object` are for sending, and hold a Secret's real values. Everything else is masked. */
export type Plan<Desired = KubernetesObject> = {
  /** Every difference, with those that trigger first. */
  fields: Field[];
  impacts: Impact[];
  problems: Problem[];
} & (
  | { verdict: "in-sync" }
  | { verdict: "create"; object: Desired }
  /** The API server refuses `patch` with a 409 if the object has changed since it was observed. */
  | { verdict: "update"; patch: PatchOperation[] }
  /** The observed object must be deleted, and `object` created. */
  | { verdict: "recreate"; object: Desired }
  /** `problems` says why nothing can be written. */
  | { verdict: "invalid" }
);

/** One difference between desired and observed. A side that lacks the field has no key here. */
export interface Field {
  /** Such as `spec.ports[port=80,protocol=TCP].targetPort`. */
  path: string;
  class: FieldClass;
  /** Whether it is a reason to write. */
  triggers: boolean;
  reason: string;
  desired?: unknown;
  observed?: unknown;
  /** The field manager that wrote the observed value. */
  manager?: string;
}

export type FieldClass =
  | ("immutable" | "drifted" | "removed" | "added" | "changed")
  | ("ignored" | "ride-along" | "equivalent" | "allocated" | "defaulted" | "foreign");

/** What the write does besides changing fields. */
export interface Impact {
  /** Such as `restart` or `data-loss`. Later releases may add kinds. */
  kind: string;
  message: string;
  paths: string[];
}

export interface Problem {
  severity: "error" | "warning";
  message: string;
  path?: string;
}

/** An operation of a JSON Patch (RFC 6902). */
export type PatchOperation =
  { op: "add" | "replace" | "test"; path: string; value: unknown } | { op: "remove"; path: string };

type Names = string | readonly string[];

/** Changes how the fields at `paths` are compared. */
export type Rule = {
  match?: Partial<
    Record<"group" | "version" | "kind" | "namespace" | "name", Names> &
      Record<"labelSelector" | "annotationSelector", string> & { labels: Record<string, string> }
  >;
  reason?: string;
  /** An ISO 8601 time, after which the rule is left out. */
  expiresAt?: string;
} & (
  | { compare: "ignore"; paths?: readonly string[]; managers?: readonly string[] }
  | { compare: "keep"; paths?: readonly string[]; managers?: readonly string[]; value?: unknown; insteadOf?: unknown }
  | { compare: "ride-along" | "exact" | "if-set" | "quantity" | "immutable"; paths: readonly string[] }
  | { compare: "default"; paths: readonly string[]; value: unknown }
  | { compare: "one-of"; paths: readonly string[]; by: string; members: Record<string, string> }
);
