import { parsePath, printPath, type FieldPath } from "../manifest/field-path";
import type { Json } from "../manifest/json";
import { canonicalJson } from "../manifest/json-text";
import { MASKED, MASKED_CHANGED } from "../manifest/secret";
import { replacedName, type Field, type Plan, type Verdict } from "../plan/types";
import { previewOf } from "./group-preview";
import type { Line } from "./group-schemas";

const MAX_EDITS = 30;
const MAX_AREAS = 10;
export const MAX_PATHS = 3;

/** Must resist collisions, or a crafted value could pass for a harmless one in a group. */
type Hash = (text: string) => string;

export interface Edit extends Pick<Line, "class" | "from" | "to"> {
  /** The first few of its `places`. */
  paths: string[];
  places: number;
  /** Of its move's `key`. */
  hash: string;
}

/** What grouping needs to know of a plan. Its size does not depend on the object's. */
export interface ChangeSummary extends Pick<Plan, "verdict" | "verified"> {
  impacts: { kind: string; message: string }[];
  warnings: string[];
  /** The first few moves. `editCount` counts every field that an approval changes, ride-alongs included. */
  edits: Edit[];
  editCount: number;
  /** Of every edit. Null if a value is masked, since nothing then says that another change is the same. */
  hash: string | null;
  /** The furthest that the edits reach: the object's own labels, its annotations too, or anything else. */
  reach: "labels" | "metadata" | "body";
  /** The first few parts of the object that change, such as `data`, and a hash of them all. */
  areas: string[];
  areasHash: string;
  /** The name of the object that a create takes over from. The edits are then the differences from that one. */
  replaces?: string;
}

export function changeOf(plan: Plan, hash: Hash): ChangeSummary {
  const moves = movesOf(plan);
  const whole = moves.map(({ paths, key }) => canonicalJson([paths.toSorted(), key])).sort();
  const paths = moves.flatMap((move) => move.paths.map(parsePath));
  const reach = reachOf(plan.verdict, paths);
  const areas = [...new Set(areasOf(plan, paths, reach))].sort();
  return {
    verdict: plan.verdict,
    verified: plan.verified,
    impacts: plan.impacts.map(({ kind, message }) => ({ kind, message })),
    warnings: plan.problems.map(({ message }) => message),
    edits: moves.slice(0, MAX_EDITS).map((move) => ({
      paths: move.paths.slice(0, MAX_PATHS),
      places: move.paths.length,
      class: move.class,
      from: previewOf(move.from, move.to),
      to: previewOf(move.to, move.from),
      hash: hash(move.key),
    })),
    editCount: paths.length,
    hash: moves.some(isMasked) ? null : hash(whole.join("\n")),
    reach,
    areas: areas.slice(0, MAX_AREAS),
    areasHash: hash(canonicalJson(areas)),
    ...(plan.replaces && { replaces: replacedName(plan) }),
  };
}

/** What a field holds once the plan is written. Only the dry run knows that of one that rides along. */
export function valueAfter(field: Field, plan: Plan): Json | undefined {
  return field.class === "ride-along" && plan.predicted ? field.predicted : field.desired;
}

/** One value that moves under one name, in any number of places: a label in metadata and in a selector. */
export interface FieldMove extends Pick<Edit, "paths" | "class"> {
  from: Json | undefined;
  to: Json | undefined;
  /** The class, the name and both values. */
  key: string;
}

/** Every field that an approval changes. */
export function movesOf(plan: Plan): FieldMove[] {
  if (plan.replaces) return movesOf(plan.replaces);
  const moves = new Map<string, FieldMove>();
  for (const field of plan.fields.filter((one) => one.triggers || one.class === "ride-along")) {
    const [from, to] = [field.observed, valueAfter(field, plan)];
    const sides = [from, to].map((side) => (side === undefined ? [] : [side]));
    const key = canonicalJson([field.class, printPath(parsePath(field.path).slice(-1)), ...sides]);
    const move = moves.get(key) ?? { paths: [], class: field.class as Edit["class"], from, to, key };
    move.paths.push(field.path);
    moves.set(key, move);
  }
  return [...moves.values()];
}

/** Two masked moves with one key may still differ. */
export function isMasked({ key }: FieldMove): boolean {
  return key.includes(MASKED) || key.includes(MASKED_CHANGED);
}

function isUnder(path: FieldPath, ...maps: string[]): boolean {
  return maps.some((map) => printPath(path.slice(0, 2)) === `metadata.${map}`);
}

function reachOf(verdict: Verdict, paths: FieldPath[]): ChangeSummary["reach"] {
  if (verdict !== "update" || !paths.every((path) => isUnder(path, "labels", "annotations"))) return "body";
  return paths.every((path) => isUnder(path, "labels")) ? "labels" : "metadata";
}

/** A change with consequences is placed by its very fields; any other only by the section that it is in. */
function areasOf(plan: Plan, paths: FieldPath[], reach: ChangeSummary["reach"]): string[] {
  if (plan.verdict !== "update") return [];
  if (reach !== "body") return paths.map(printPath);
  const body = paths.filter((path) => !isUnder(path, "labels", "annotations"));
  return plan.impacts.length > 0
    ? body.map((path) => printPath(path.map((step) => ("field" in step ? step : { any: "item" }))))
    : body.map((path) => printPath(path.slice(0, ["spec", "metadata"].includes(printPath(path.slice(0, 1))) ? 2 : 1)));
}
