import { WORKLOADS } from "../../kinds/workloads";
import { groupKindOf, type KubeObject } from "../../manifest/identity";
import { entriesAt, listAt, textAt, type Json } from "../../manifest/json";
import { fieldsPath, printPath } from "../field-path";
import type { Problem } from "../plan";

const VOLATILE_KEY = /(^|[/._-])(version|chart|commit|revision|sha|digest|checksum|tag|build|build-?id)$/i;
const VOLATILE_VALUE = /(^|-)v?\d+\.\d+(\.\d+)?([-+_].*)?$|^(?=.*\d)(?=.*[a-f])[\da-f]{7,}$/;

/** A workload's selector is immutable, so a label in it that moves with each release wedges the next one. */
export function selectorWarnings(desired: KubeObject): Problem[] {
  if (!WORKLOADS[groupKindOf(desired)]) return [];
  const labels = entriesAt(desired, "spec", "selector", "matchLabels").map(([key, value]) => ({
    key,
    values: [value],
    path: fieldsPath("spec", "selector", "matchLabels", key),
  }));
  const expressions = listAt(desired, "spec", "selector", "matchExpressions").map((expression, index) => ({
    key: textAt(expression, "key") ?? "",
    values: listAt(expression, "values"),
    path: [...fieldsPath("spec", "selector", "matchExpressions"), { index }],
  }));
  return [...labels, ...expressions]
    .filter(({ key, values }) => values.length > 0 && (VOLATILE_KEY.test(key) || values.some(looksLikeVersion)))
    .map(({ key, path }) => ({
      severity: "warning",
      message:
        `The selector holds ${key}, which looks like a version. A selector cannot change, so each new value needs a ` +
        `recreate. Keep volatile labels out of the selector, and on the pod template only.`,
      path: printPath(path),
    }));
}

function looksLikeVersion(value: Json): boolean {
  return typeof value === "string" && VOLATILE_VALUE.test(value);
}
