import { describeRef, type ObjectRef } from "../manifest/identity";
import { parsePath, printPath } from "../plan/field-path";
import { listOf } from "../plan/wording";
import type { ChangeSummary } from "./group-summary";

/** One object goes by its name; several go by what they have in common. */
export function titleOf(objects: readonly [ObjectRef, ...ObjectRef[]], change: ChangeSummary): string {
  const [first] = objects;
  if (objects.length === 1) return describeRef(first);
  const isOneKind = objects.every(({ kind }) => kind === first.kind);
  return `${objects.length} ${isOneKind ? pluralOf(first.kind) : "objects"} ${predicateOf(change)}`;
}

function predicateOf({ verdict, reach, areas, editCount }: ChangeSummary): string {
  if (verdict === "create") return "are created";
  const names = [...new Set(areas.map(lastNameOf))];
  if (reach === "body") return `change ${listOf(names, 3)}`;
  if (reach === "metadata") return "change only metadata";
  return editCount === 1 ? "change only a label" : "change only labels";
}

function lastNameOf(area: string): string {
  const path = parsePath(area.replaceAll("[*]", "[0]")).filter((step) => "field" in step);
  return printPath(path.length > 2 ? path.slice(-1) : path);
}

function pluralOf(kind: string): string {
  if (/[^aeiou]y$/.test(kind)) return `${kind.slice(0, -1)}ies`;
  if (/(ss|us|x|ch|sh)$/.test(kind)) return `${kind}es`;
  return kind.endsWith("s") ? kind : `${kind}s`;
}
