import { LAST_APPLIED } from "../manifest/bookkeeping";
import {
  alsoControls,
  OWN_MANAGER,
  roleOf,
  SERVER_SIDE_KEEPER,
  type MarkedWriters,
  type Role,
} from "../kinds/managers";
import type { Step } from "../manifest/field-path";
import type { KubeObject } from "../manifest/identity";
import { entriesAt, get, isObject, listAt, objectOf, own, textAt, type Json, type JsonObject } from "../manifest/json";
import { keyText, parseJson } from "../manifest/json-text";
import { remembering } from "../manifest/remembering";
import { isSecret } from "../manifest/secret";

export interface Writer {
  manager: string;
  role: Role;
  /** Whether it is the one that sends this planner's patches. */
  isSelf: boolean;
  /** A server-side apply owns just what its manifest said; any other write also owns the defaults that it caused. */
  applies: boolean;
  /** A deployer that is a controller too, and so may own what no manifest had. */
  alsoControls: boolean;
  /** Whether the last-applied annotation is a record of its manifest. */
  ownsLastApplied: boolean;
  /** It has the rest of an object of which the manifest holds only a part, or it had the object first. */
  isSpared?: boolean;
  subresource: string;
  time: string | undefined;
}

/** One `managedFields` entry, followed down to one place. */
export interface Claim {
  writer: Writer;
  /** The entry's `fieldsV1` from here down, or `all` inside a value that is owned whole. */
  fields: JsonObject | "all";
  /** A list's `fields` by item, once one was asked for. */
  items?: Map<string, Json>;
}

export function claimsOf(
  observed: KubeObject,
  adopt: readonly string[],
  self: readonly string[] = [OWN_MANAGER],
  marked?: MarkedWriters,
): Claim[] {
  const entries = listAt(observed.metadata, "managedFields");
  const isKeptServerSide = entries.some((entry) => textAt(entry, "manager") === SERVER_SIDE_KEEPER);
  return entries.flatMap((entry) => {
    const [manager = "", operation = "", subresource = "", time] = ["manager", "operation", "subresource", "time"].map(
      (key) => textAt(entry, key),
    );
    const role = roleOf({ manager, operation, subresource }, adopt, marked);
    const fields = get(entry, "fieldsV1");
    if (!role || !isObject(fields)) return [];
    const applies = operation === "Apply";
    const writer = {
      manager,
      role,
      applies,
      subresource,
      time,
      isSelf: self.includes(manager),
      alsoControls: !adopt.includes(manager) && alsoControls(manager, observed),
      ownsLastApplied:
        get(fields, "f:metadata", "f:annotations", `f:${LAST_APPLIED}`) !== undefined ||
        (isKeptServerSide && applies && manager === "kubectl"),
    };
    return [{ writer, fields: isSecret(observed) ? withStringDataAsData(fields) : fields }];
  });
}

function withStringDataAsData(fields: JsonObject): JsonObject {
  const keys = [...entriesAt(fields, "f:data"), ...entriesAt(fields, "f:stringData")];
  return keys.length > 0 ? { ...fields, "f:data": objectOf(keys) } : fields;
}

/** The claims on a child. Whoever has a claim on an atomic value has one on everything in it. */
export function claimsBelow(claims: readonly Claim[], step: Step, atomic: boolean): Claim[] {
  const below: Claim[] = [];
  for (const claim of claims) {
    const { writer, fields } = claim;
    if (atomic || fields === "all") {
      below.push({ writer, fields: "all" });
      continue;
    }
    const child =
      "field" in step ? own(fields, `f:${step.field}`) : (claim.items ??= itemsOf(fields)).get(nameOf(step));
    if (isObject(child)) below.push({ writer, fields: child });
  }
  return below;
}

/** Those who own this very place, and not only something below it. */
export function ownersOf(claims: readonly Claim[]): Writer[] {
  return claims
    .filter(({ fields }) => fields === "all" || Object.hasOwn(fields, ".") || Object.keys(fields).length === 0)
    .map(({ writer }) => writer);
}

/** The writer that best explains a value: someone other than a deployer if there is one, and the latest. */
export function likeliestWriter(claims: readonly Claim[]): Writer | undefined {
  if (claims.length < 2) return claims[0]?.writer;
  const writers = claims.map(({ writer }) => writer).sort((a, b) => (b.time ?? "").localeCompare(a.time ?? ""));
  return writers.find(({ role }) => role !== "ours") ?? writers[0];
}

function itemsOf(fields: JsonObject): Map<string, Json> {
  const items = new Map<string, Json>();
  for (const element in fields) {
    const name = element.length < LONG_ELEMENT ? commonNameIn(element) : nameIn(element);
    if (name !== undefined) items.set(name, fields[element] as Json);
  }
  return items;
}

// Keys are parsed, because Go and JavaScript escape the same JSON differently.
function nameIn(element: string): string | undefined {
  const value = itemIn(element);
  if (value === undefined) return undefined;
  const key = Object.fromEntries(entriesAt(value).map(([name, part]) => [name, keyText(part)]));
  return nameOf(element.startsWith("k") ? { key } : { value: keyText(value) });
}

/** The same few ports and names recur throughout a fleet. */
const commonNameIn = remembering(1000, nameIn);
const LONG_ELEMENT = 200;

/** Undefined if the element names no item. An API server stores none that is malformed, but a person can paste one. */
export function itemIn(element: string): Json | undefined {
  try {
    return /^[kv]:/.test(element) ? parseJson(element.slice(2)) : undefined;
  } catch {
    return undefined;
  }
}

function nameOf(step: Step): string {
  return JSON.stringify("key" in step ? Object.entries(step.key).sort() : step);
}
