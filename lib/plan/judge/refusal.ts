import { REFUSAL_ALIASES } from "../../kinds/recreation";
import { triggers, type Difference } from "../difference";
import { printPath, type FieldPath } from "../field-path";
import type { Problem } from "../plan";
import type { Refusal } from "../question";

const ALIASES = new Map(Object.entries(REFUSAL_ALIASES));

/** A patch that does not decode is refused with the whole patched object quoted. */
const QUOTED_OBJECT = /^Invalid value: "(?:[^"\\]|\\.)*": /;

/** The server's own words, one problem for each cause. */
export function problemsOf(refusal: Refusal, differences: readonly Difference[]): Problem[] {
  const named = refusal.causes.filter(({ field }) => field);
  if (named.length === 0) return [{ severity: "error", message: refusal.message }];
  return named.map(({ field = "", message }) => {
    if (field === "patch") return { severity: "error", message: message.replace(QUOTED_OBJECT, "") };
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
