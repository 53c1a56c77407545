import type { KubeObject, ObjectRef } from "../manifest/identity";
import type { Doubt, PatchOperation } from "./plan";

/**
 * What the planner needs the API server to judge. `create`, `patch` and `delete` are dry runs, with strict field
 * validation. The planner may ask the same question twice, to see whether the answer is stable.
 */
export type Question =
  | { verb: "create"; object: KubeObject }
  | { verb: "patch"; ref: ObjectRef; patch: PatchOperation[] }
  | { verb: "delete"; ref: ObjectRef }
  | { verb: "get"; ref: ObjectRef };

/** The API server's `Status` for a request that it understood and turned down, a 404 included. */
export interface Refusal {
  kind: "refused";
  code: number;
  reason: string;
  /** May quote Secret values. */
  message: string;
  causes: { field?: string; message: string }[];
}

export type Answer =
  /** `object` is null for a delete. `warnings` are the response's Warning headers. */
  { kind: "accepted"; object: KubeObject | null; warnings: string[] } | Refusal | { kind: "unavailable"; doubt: Doubt };

/** A computation that pauses for the API server's answers, and so needs no network of its own. */
export type Asking<Result> = Generator<Question, Result, Answer>;
