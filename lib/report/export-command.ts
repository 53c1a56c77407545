import { groupOf, refOf, type KubeObject } from "../manifest/identity";
import { printJson } from "../manifest/json-text";
import { holdsMask, mayBeSecret } from "../manifest/secret";
import type { Plan } from "../plan/plan";
import { guardedPatch } from "./export-guards";

/** The API server's own limits on one patch. */
const MAX_OPERATIONS = 10_000;
const MAX_BYTES = 3 * 1024 * 1024;

/** kubectl reads a patch as YAML, which refuses or folds some of these. The rest would mislead in a terminal. */
const UNPRINTABLE = /[\u007f-\u009f\u200b-\u200f\u2028-\u202e\u2066-\u2069\ufeff\ufffe\uffff]/g;

export type Exported = { kind: "text"; text: string } | { kind: "refused"; reason: string };

const DELETE_BY_APPROVAL: Exported = {
  kind: "refused",
  reason: "kubectl delete cannot be held to a uid, so it could delete another object of the same name.",
};

const MASKS: Exported = {
  kind: "refused",
  reason: "A Secret's values are masked, so a command would write the masks.",
};

export function whyNoPatch({ verdict }: Plan): string | null {
  return verdict === "update" ? null : "Only an update is written as a patch.";
}

/** A `kubectl patch` for POSIX shells that makes the plan's change, or fails if what it changes has moved since. */
export function commandOf(plan: Plan): Exported {
  const object = plan.observed as KubeObject | null;
  if (object && plan.verdict === "delete") return DELETE_BY_APPROVAL;
  if (object && mayBeSecret(object)) return MASKS;
  const reason = whyNoPatch(plan);
  if (reason !== null || !object) return { kind: "refused", reason: reason ?? "The object is not in the cluster." };

  const operations = guardedPatch(plan).map((operation) => printJson(operation).replace(UNPRINTABLE, escapeOf));
  const patch = `[\n${operations.join(",\n")}\n]`;
  if (holdsMask(patch)) return MASKS;
  if (operations.length > MAX_OPERATIONS || new TextEncoder().encode(patch).length > MAX_BYTES) {
    return { kind: "refused", reason: "With its guards, this patch is larger than the API server accepts." };
  }

  const { apiVersion, kind, namespace, name } = refOf(object);
  const group = groupOf(apiVersion);
  // The version matters: the patch's paths are those of this one.
  const type = group ? `${kind}.${apiVersion.slice(group.length + 1)}.${group}` : kind;
  const flags = [...(namespace === null ? [] : [`--namespace=${namespace}`]), "--type=json", "--patch-file=/dev/stdin"];
  // `--` lets a name start with a dash. A quoted here-document is never expanded, and has no limit as an argument has.
  const words = ["kubectl", "patch", ...flags, "--", type, name];
  return { kind: "text", text: `${words.map(quote).join(" ")} <<'PATCH'\n${patch}\nPATCH\n` };
}

function quote(word: string): string {
  return /^[\w-][\w./:=-]*$/.test(word) ? word : `'${word.replaceAll("'", String.raw`'\''`)}'`;
}

function escapeOf(character: string): string {
  return `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
}
