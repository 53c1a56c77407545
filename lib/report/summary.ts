import { labelHoldersOn, parsePath, printPath } from "../manifest/field-path";
import { listAt, type Json } from "../manifest/json";
import { MASKED } from "../manifest/secret";
import { replacedName, type Field, type Plan } from "../plan/types";
import { visible } from "../text/visible";
import { listOf, plural, shorten } from "../text/wording";

const MAX_LENGTH = 240;
const MAX_VALUE_LENGTH = 48;

/** One line that says why a plan has its verdict. */
export function summarise(plan: Plan): string {
  const { replaces } = plan;
  const changes = replaces?.fields.length ? `: ${reasonOf(replaces)}` : "";
  return shorten(replaces ? `Replaces ${replacedName(plan) ?? ""}${changes}` : reasonOf(plan), MAX_LENGTH);
}

/** The summary of a plan that is in sync, and has this many fields. */
export function summariseQuiet(count: number): string {
  return count === 0 ? "No difference" : `${plural(count, "difference")}, none of which triggers`;
}

function reasonOf({ verdict, fields, problems }: Plan): string {
  const triggering = fields.filter((field) => field.triggers);
  const [problem] = [...problems.filter(({ severity }) => severity === "error"), ...problems];
  switch (verdict) {
    case "in-sync":
      return summariseQuiet(fields.length);
    case "create":
      return triggering.some((field) => field.class === "drifted")
        ? "Someone deleted it from the cluster"
        : "New object";
    case "update": {
      // A release moves labels everywhere, and they would crowd out the image.
      const substanceFirst = triggering.toSorted((a, b) => Number(isLabel(a)) - Number(isLabel(b)));
      return listOf([...new Set(substanceFirst.map(describeField).map(visible))], 3);
    }
    case "recreate": {
      const forcing = triggering.filter((field) => field.class === "immutable").map(({ path }) => path);
      return `${listOf(forcing, 2)} cannot change in place`;
    }
    case "delete":
      return "No longer in its source";
    case "orphaned":
    case "invalid":
    case "unknown":
    case "skipped":
      return problem?.message ?? verdict;
  }
}

function isLabel({ path }: Field): boolean {
  return labelHoldersOn(parsePath(path)).includes("metadata");
}

function describeField({ path, class: fieldClass, observed, desired }: Field): string {
  const steps = parsePath(path);
  const parent = steps.slice(0, -1).findLastIndex((step) => "field" in step);
  const tail = steps.slice(Math.max(parent, 0));
  const name = printPath(tail);
  // An index alone says nothing of what a list gains or loses.
  const item = (observed === undefined) !== (desired === undefined) && describeItem(observed ?? desired);
  if (item && "index" in (steps.at(-1) ?? {}))
    return `${item} ${observed === undefined ? "added to" : "removed from"} ${printPath(tail.slice(0, -1))}`;
  if (fieldClass !== "changed" || !isBrief(observed) || !isBrief(desired)) return `${name} ${fieldClass}`;
  return `${name} ${String(observed)} → ${String(desired)}`;
}

/** A brief value, or an RBAC rule. */
function describeItem(item: Json | undefined): string | undefined {
  if (isBrief(item)) return String(item);
  const [verbs = "", ...targets] = ["verbs", "resources", "nonResourceURLs"].map((key) =>
    listAt(item, key).filter(isBrief).join("/"),
  );
  const target = targets.join("");
  return verbs && target ? shorten(`${verbs} on ${target}`, 2 * MAX_VALUE_LENGTH) : undefined;
}

function isBrief(value: Json | undefined): value is string | number | boolean {
  if (typeof value !== "string") return typeof value === "number" || typeof value === "boolean";
  return value !== "" && value !== MASKED && value.length <= MAX_VALUE_LENGTH && !value.includes("\n");
}
