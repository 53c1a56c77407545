import type { KubeObject } from "../../manifest/identity";
import type { Difference } from "../difference";
import type { FieldPath } from "../field-path";
import type { Doubt, Problem, Write } from "../plan";

/** What the merge and the API server found, before it is masked. */
export type Judgement = { differences: Difference[]; problems: Problem[] } & (
  | { verdict: "invalid" | "unknown" }
  /** `local` means that the server was not asked. */
  | { verdict: "in-sync"; local?: true }
  | {
      verdict: "create" | "update" | "recreate";
      write: Write;
      /** The object as it is sent, or as the patch leaves it before the server has its say. */
      candidate: KubeObject;
      /** Null without a dry run. */
      predicted: KubeObject | null;
      /** What changes or is lost besides the written fields. */
      sideEffects: FieldPath[];
      doubt: Doubt | null;
    }
);

export type Proposal = Extract<Judgement, { write: Write }>;

export function warningsOf(messages: readonly string[]): Problem[] {
  return [...new Set(messages)].map((message) => ({
    severity: "warning",
    message: `The API server warns: ${message}`,
  }));
}
