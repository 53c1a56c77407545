import { BOOKKEEPING_ANNOTATIONS } from "../manifest/bookkeeping";
import { fieldsPath, isWithin, parsePath, printPath, type FieldPath, type Step } from "../manifest/field-path";
import { groupKindOf, type KubeObject } from "../manifest/identity";
import { equal, get, isNumeric, isObject, objectOf, own, textAt, type Json, type JsonObject } from "../manifest/json";
import { canonicalJson, keyText, parseJson } from "../manifest/json-text";
import { MASKED, mayBeSecret } from "../manifest/secret";
import type { Fight } from "../model/records";
import { claimsBelow, claimsOf, type Claim } from "../plan";
import { shorten } from "../text/wording";
import { MOST_TRAILS, oneWriteAt, type Trail } from "./evidence";
import type { Move, Sighting } from "./sighting";

const LONGEST_VALUE = 80;
const LONGEST_PATH = 500;
const LONGEST_NAME = 253;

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

/** What one write adds to the evidence, or null if nothing. `hash` must be keyed, since it is given Secret values. */
export function readSighting(
  { ref, writer, at, before, after, via, holdsSecrets = false, restless }: Sighting,
  hash: (text: string) => string,
): { type: Fight["type"]; trails: Trail[] } | null {
  if (before.metadata.uid !== after.metadata.uid) return null;
  const user = via === "gate" && writer !== null ? shorten(writer, LONGEST_NAME) : null;
  const trailOf = (path: string, tallies: Trail["tallies"]): Trail => ({
    path,
    tallies,
    since: at,
    counts: oneWriteAt(at),
  });

  if (areAlike(before, after, ["status"])) {
    if (via !== "gate" || !areAlike(before, after)) return null;
    // They all write over the same version.
    const tally = { writer: { user, manager: null }, value: "", wrote: null, times: [{ at, version: String(at) }] };
    return { type: "no-op", trails: [trailOf("", [{ ...tally, did: "nothing" }])] };
  }
  if (groupKindOf(ref) === "Lease.coordination.k8s.io") return null;

  const isSecret = holdsSecrets || mayBeSecret(before) || mayBeSecret(after);
  const hashOf = (value: Json | undefined): string =>
    value === undefined ? "" : hash(canonicalJson(value)).slice(0, 16);
  // The gate is asked about a write to /scale before `managedFields` and the generation record it.
  const isUnrecorded = via === "gate" && equal(before.metadata.managedFields, after.metadata.managedFields);
  const { generation } = before.metadata;
  const hasGeneration = isNumeric(generation) && (isUnrecorded || !equal(generation, after.metadata.generation));
  // The API server tries a write again whenever status moves meanwhile, and each try is over the same generation.
  const versionAt = (path: string): string =>
    hasGeneration && !isWithin(parsePath(path), fieldsPath("metadata"))
      ? `generation ${generation}`
      : (textAt(before.metadata, "resourceVersion") ?? String(at));

  const trails: Trail[] = [];
  for (const { path, from, to, manager, wasOwn } of restless ?? movesBetween(before, after)) {
    // At the gate, two requesters may go by the same manager's name.
    if ((wasOwn && via === "watch" && !restless) || path.length > LONGEST_PATH) continue;
    const tally = {
      writer: { user, manager: via === "watch" ? (writer ?? manager) : isUnrecorded ? null : manager },
      wrote: to === undefined ? null : isSecret ? MASKED : shown(to),
      times: [{ at, version: versionAt(path) }],
    };
    const tallies: Trail["tallies"] = restless
      ? [{ ...tally, did: "stirred", value: "" }]
      : [
          { ...tally, did: "set", value: hashOf(to) },
          { ...tally, did: "left", value: hashOf(from) },
        ];
    trails.push(trailOf(path, tallies));
    if (trails.length === 4 * MOST_TRAILS) break;
  }
  return trails.length > 0 ? { type: restless ? "restless" : "flip", trails } : null;
}

function shown(value: Json): string {
  // Through a buffer, because a slice of a string keeps the whole of it in memory.
  return Buffer.from(shorten(canonicalJson(value), LONGEST_VALUE)).toString();
}

/** Whether two versions are the same, but for the top-level fields in `apartFrom` and what the server counts up. */
function areAlike(before: KubeObject, after: KubeObject, apartFrom: readonly string[] = []): boolean {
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
    // A deployer that applies server-side also holds what Driftgate wrote and handed back to it.
    const isOwn = ({ writer }: Claim): boolean =>
      writer.manager === manager && !(writer.applies && writer.role === "ours");
    const wasOwn = before.claims.length > 0 && before.claims.every(isOwn);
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

/** The field manager that wrote this field last, if anyone owns it. */
export function managerAt(object: KubeObject, path: FieldPath): string | null {
  const below = (claims: Claim[], step: Step): Claim[] =>
    claimsBelow(claims, step, "index" in step || claims.every(isOwnedWhole));
  return latestOf(path.reduce(below, claimsOf(object, [])));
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
