import type { KubeObject } from "../manifest/identity";
import { equal, get, isObject, objectOf, own, type Json, type JsonObject } from "../manifest/json";
import { parseJson } from "../manifest/json-text";
import { BOOKKEEPING_ANNOTATIONS } from "../plan/bookkeeping";
import { fieldsPath, printPath, type FieldPath, type Step } from "../plan/field-path";
import { keyText } from "../plan/item-step";
import { claimsBelow, claimsOf, type Claim } from "../plan/ownership";

/** What one write did to one field. */
export interface Move {
  path: string;
  from: Json | undefined;
  to: Json | undefined;
  /** Null if `managedFields` do not say. */
  manager: string | null;
  /** Nobody else held the field, so its manager only changed its own mind. */
  wasOwn: boolean;
}

const SERVER_FIELDS = ["resourceVersion", "generation", "managedFields"];

/** These are made to be passed back and forth. */
const TAKING_TURNS = new Set(
  [
    fieldsPath("status"),
    ...[...SERVER_FIELDS, "finalizers"].map((name) => fieldsPath("metadata", name)),
    ...[...BOOKKEEPING_ANNOTATIONS, "control-plane.alpha.kubernetes.io/leader", "argocd.argoproj.io/refresh"].map(
      (name) => fieldsPath("metadata", "annotations", name),
    ),
  ].map(printPath),
);

interface Side {
  value: Json | undefined;
  claims: Claim[];
}

/** Whether two versions are the same, but for the top-level fields in `apartFrom` and what the server counts up. */
export function areAlike(before: KubeObject, after: KubeObject, apartFrom: readonly string[] = []): boolean {
  return (
    differingFields(before, after, ["metadata", ...apartFrom]).length === 0 &&
    differingFields(before.metadata, after.metadata, SERVER_FIELDS).length === 0
  );
}

/** Needs no schema, since `managedFields` say which lists have keys. */
export function movesBetween(before: KubeObject, after: KubeObject): Generator<Move> {
  return walk([], { value: before, claims: claimsOf(before, []) }, { value: after, claims: claimsOf(after, []) });
}

function* walk(path: FieldPath, before: Side, after: Side): Generator<Move> {
  if (path.length <= 3 && TAKING_TURNS.has(printPath(path))) return;
  const itemCameOrWent = !("field" in (path.at(-1) ?? { field: "" })) && (!before.value || !after.value);
  const children = itemCameOrWent ? null : childrenOf(before, after);
  if (!children) {
    const manager = latestOf(after.claims);
    const wasOwn = before.claims.length > 0 && before.claims.every(({ writer }) => writer.manager === manager);
    yield { path: printPath(path), from: before.value, to: after.value, manager, wasOwn };
    return;
  }
  // A claim on just a map, whose keys others have taken, reads like one on an atomic value.
  const isAtomic = [...before.claims, ...after.claims].every(isOwnedWhole);
  const below = ({ claims }: Side, step: Step, value: Json | undefined): Side => ({
    value,
    claims: value === undefined ? [] : claimsBelow(claims, step, isAtomic),
  });
  for (const { step, from, to } of children)
    yield* walk([...path, step], below(before, step, from), below(after, step, to));
}

function isOwnedWhole({ fields }: Claim): boolean {
  return fields === "all" || Object.keys(fields).length === 0;
}

function latestOf(claims: readonly Claim[]): string | null {
  const writers = claims.map(({ writer }) => writer).sort((a, b) => (b.time ?? "").localeCompare(a.time ?? ""));
  return writers[0]?.manager ?? null;
}

/** Those that differ. Null for what is one value: a scalar, or a list without keys. */
function childrenOf(before: Side, after: Side): { step: Step; from?: Json; to?: Json }[] | null {
  const values = [before.value, after.value];
  if (values.every((value) => value === undefined || isObject(value))) {
    return differingFields((before.value ?? {}) as JsonObject, (after.value ?? {}) as JsonObject).map((field) => ({
      step: { field },
      from: own(before.value, field),
      to: own(after.value, field),
    }));
  }
  const stepOf = identityIn([...before.claims, ...after.claims]);
  const [from = [], to = []] = values;
  if (!stepOf || !Array.isArray(from) || !Array.isArray(to)) return null;
  const pairs = new Map<string, { step: Step; from?: Json; to?: Json }>();
  for (const [side, items] of [["from", from] as const, ["to", to] as const]) {
    for (const item of items) {
      const step = stepOf(item);
      const name = printPath([step]);
      pairs.set(name, { ...pairs.get(name), step, [side]: item });
    }
  }
  return [...pairs.values()].filter((pair) => !equal(pair.from, pair.to));
}

function differingFields(before: JsonObject, after: JsonObject, skipped: readonly string[] = []): string[] {
  const fields = Object.keys(before).concat(Object.keys(after).filter((field) => !Object.hasOwn(before, field)));
  return fields.filter((field) => !skipped.includes(field) && !equal(own(before, field), own(after, field)));
}

function identityIn(claims: readonly Claim[]): ((item: Json) => Step) | null {
  const element = claims
    .flatMap(({ fields }) => (fields === "all" ? [] : Object.keys(fields)))
    .find((key) => key !== ".");
  if (element?.startsWith("v:")) return (item) => ({ value: keyText(item) });
  if (!element?.startsWith("k:")) return null;
  const names = Object.keys(parseJson(element.slice(2)) ?? {});
  return (item) => {
    const parts = Object.entries(objectOf(names.map((name) => [name, get(item, name)])));
    return { key: Object.fromEntries(parts.map(([name, part]) => [name, keyText(part)])) };
  };
}
