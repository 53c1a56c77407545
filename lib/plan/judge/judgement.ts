import { REFUSAL_ALIASES } from "../../kinds/recreation";
import { printPath, type FieldPath } from "../../manifest/field-path";
import type { KubeObject } from "../../manifest/identity";
import { triggers, type Difference } from "../difference";
import type { Doubt, Problem, Refusal, Write } from "../types";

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

const ALIASES = new Map(Object.entries(REFUSAL_ALIASES));

export function warningsOf(messages: readonly string[]): Problem[] {
  return [...new Set(messages)].map((message) => ({
    severity: "warning",
    message: `The API server warns: ${message}`,
  }));
}

/** The server's own words, one problem for each cause. */
export function problemsOf(refusal: Refusal, differences: readonly Difference[]): Problem[] {
  const named = refusal.causes.filter(({ field }) => field);
  if (named.length === 0) return [{ severity: "error", message: refusal.message }];
  return named.map(({ field = "", message }) => {
    if (field === "patch") return { severity: "error", message };
    const culprit = differences.find((difference) => triggers(difference) && namesField(field, difference.path));
    return { severity: "error", message: `${field}: ${message}`, ...(culprit && { path: printPath(culprit.path) }) };
  });
}

/** The fields that a refusal names, without their indexes and keys. Empty unless it is a validation failure. */
export function refusedFields(refusal: Refusal): string[] {
  return refusal.code === 422 ? refusal.causes.flatMap(({ field }) => (field ? [withoutSubscripts(field)] : [])) : [];
}

/** Whether `path` is at, under or above a field as the server prints it. The server does not quote dots in names. */
export function namesField(field: string, path: FieldPath): boolean {
  const ours = `${path.flatMap((step) => ("field" in step ? [step.field] : [])).join(".")}.`;
  const named = withoutSubscripts(field);
  return [named, ...(ALIASES.get(named) ?? [])].some(
    (theirs) => ours.startsWith(`${theirs}.`) || theirs.startsWith(ours),
  );
}

function withoutSubscripts(field: string): string {
  return field.replace(/\[[^\]]*\]/g, "");
}
