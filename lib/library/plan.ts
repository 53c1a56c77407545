import { z } from "zod";
import { printPath, type FieldPath } from "../manifest/field-path";
import { describeRef, refOf, type KubeObject } from "../manifest/identity";
import { isObject, textAt, type Json } from "../manifest/json";
import { integerOf } from "../manifest/json-text";
import { MAX_DEPTH } from "../manifest/limits/limits";
import { guardByVersion } from "../manifest/patch";
import { ANY_KIND, bundledShape, claimsOf, planLocally, type LocalInput, type Shape } from "../plan";
import type { Field as PlannedField } from "../plan/types";
import { expiryOf, ruleSchema } from "../rules/rule";
import type { Field, KubernetesObject, Plan, PlanInput, Problem, Rule } from "./types.js";

export type {
  Field,
  FieldClass,
  Impact,
  KubernetesObject,
  PatchOperation,
  Plan,
  PlanInput,
  Problem,
  Rule,
} from "./types.js";

const name = z.string().min(1);
const object = (expected: string): z.ZodType<object> =>
  z.custom<object>(isObject, { error: `Invalid input: expected ${expected}` });

const inputSchema = z.strictObject({
  desired: z.preprocess(dataOf, z.looseObject({ apiVersion: name, kind: name, metadata: z.looseObject({ name }) })),
  // Undefined is more often a read that failed, or a misspelt variable, than an object that is known to be missing.
  observed: object("the live object, or null if there is none").nullable(),
  previous: object("an object").nullish(),
  rules: z.array(ruleSchema satisfies z.ZodType<Rule>).default([]),
  crd: object("a CustomResourceDefinition").optional(),
  fieldManager: z
    .union([name, z.array(name)], { error: "Invalid input: expected a name or a list of names" })
    .default([]),
});

const CRD = { apiVersion: "apiextensions.k8s.io/v1", kind: "CustomResourceDefinition" };

/**
 * Says whether an object must be written, why, and what to send. It makes no request and changes none of its input.
 * @throws {TypeError} If the input is malformed, or its objects are not versions of one object.
 */
export function plan<Desired extends KubernetesObject>(input: PlanInput<Desired>): Plan<Desired> {
  const { renamed, ...read } = readInput(input);
  // Operators copy their owner's annotations, and one that tells Helm or Flux to skip it is not addressed to them.
  const { plan: shown, proposal } = planLocally({ ...read, conventions: false });
  const report = {
    fields: shown.fields.map(publicField),
    impacts: shown.impacts,
    problems: [
      ...shown.problems.filter(({ code }) => code !== "unverified"),
      ...(read.observed ? managerWarnings(read.observed, read.adopt ?? [], shown.fields) : []),
    ],
  };

  const write = proposal?.write;
  if (write?.verb === "create" || write?.verb === "recreate") {
    return { verdict: write.verb, ...report, object: withCallersNames(write.object, renamed) as Desired };
  }
  if (write?.verb === "update" && read.observed) {
    return { verdict: "update", ...report, patch: [...guardByVersion(read.observed), ...write.patch] };
  }
  return { verdict: shown.verdict === "in-sync" ? "in-sync" : "invalid", ...report };
}

function publicField({ path, class: fieldClass, triggers, reason, desired, observed, manager }: PlannedField): Field {
  return {
    path,
    class: fieldClass,
    triggers,
    reason,
    ...(desired !== undefined && { desired }),
    ...(observed !== undefined && { observed }),
    ...(manager !== undefined && { manager }),
  };
}

/** A caller that misnames its manager takes its own fields for another's, and would never remove one. */
function managerWarnings(observed: KubeObject, adopt: readonly string[], fields: readonly PlannedField[]): Problem[] {
  const writers = claimsOf(observed, adopt).map(({ writer }) => writer);
  const others = new Set(fields.flatMap((field) => (field.class === "foreign" ? (field.manager ?? []) : [])));
  if (others.size === 0 || writers.some(({ role }) => role === "ours")) return [];
  const message = `fieldManager names none of this object's managers, so the fields of ${[...others].join(", ")} stay. If that is you, name it.`;
  return [{ severity: "warning", message }];
}

/** Checks what a caller gave, and copies it into the planner's terms. Throws a TypeError that says what is wrong. */
function readInput(given: unknown): LocalInput & Pick<WireForm, "renamed"> {
  const { data: input, error } = inputSchema.safeParse(given);
  if (error) {
    const lines = error.issues.map(({ path, message }) => `${z.core.toDotPath(path) || "The input"}: ${message}`);
    throw new TypeError(lines.join("\n"));
  }

  const shape = shapeOf(input.desired, input.crd);
  const { value, renamed } = toWireForm(input.desired, shape, "desired");
  const desired = value as KubeObject;
  const observed = input.observed && versionOf(desired, input.observed, shape, "observed");
  if (observed && !textAt(observed.metadata, "resourceVersion")) {
    throw new TypeError("observed has no metadata.resourceVersion, so a patch could not be guarded.");
  }
  const managers = [input.fieldManager].flat();
  return {
    desired,
    observed,
    previous: input.previous && versionOf(desired, input.previous, shape, "previous"),
    shape,
    rules: input.rules.filter((rule) => expiryOf(rule) > Date.now()),
    adopt: managers,
    self: managers,
    renamed,
  };
}

function shapeOf(type: typeof CRD, crd: object | undefined): Shape {
  if (!crd) return bundledShape(type);
  const shape = bundledShape(type, [toWireForm(crd, bundledShape(CRD), "crd").value as KubeObject]);
  if (shape === ANY_KIND || shape.type !== null) {
    throw new TypeError(`crd has no schema for ${type.kind} of ${type.apiVersion}.`);
  }
  return shape;
}

/** Another version of the desired object. The items of a list have no kind, so they take desired's. */
function versionOf(desired: KubeObject, given: object, shape: Shape, input: string): KubeObject {
  const { value } = toWireForm(given, shape, input);
  if (!isObject(value) || textAt(value, "metadata", "name") === undefined) {
    throw new TypeError(`${input} has no metadata.name. Pass the object itself, not a response or a list.`);
  }
  const other = { apiVersion: desired.apiVersion, kind: desired.kind, ...value } as KubeObject;
  const [wanted, found] = [refOf(desired), refOf(other)];
  const elsewhere = wanted.namespace !== null && found.namespace !== null && wanted.namespace !== found.namespace;
  if (found.kind !== wanted.kind || found.name !== wanted.name || elsewhere) {
    throw new TypeError(`${input} is ${describeRef(found)}, but desired is ${describeRef(wanted)}.`);
  }
  // An operator may have moved to another version since it last wrote, but it chooses the one that it reads.
  if (input === "observed" && found.apiVersion !== wanted.apiVersion) {
    throw new TypeError(`observed was read as ${found.apiVersion}. Read it as ${wanted.apiVersion}, like desired.`);
  }
  return other;
}

interface WireForm {
  value: Json;
  /** The caller's own name of each field that was renamed, by its printed path. */
  renamed: ReadonlyMap<string, string>;
}

/** Copies a caller's value into the JSON that the API server sees. An error names a place in `input`, never a value. */
function toWireForm(given: unknown, root: Shape, input: string): WireForm {
  const renamed = new Map<string, string>();
  const refuse = (path: FieldPath, why: string): never => {
    throw new TypeError(`${printPath([{ field: input }, ...path])} ${why}.`);
  };

  function visit(value: unknown, shape: Shape, path: FieldPath): Json {
    if (path.length > MAX_DEPTH) return refuse(path.slice(0, 4), `holds a cycle, or over ${MAX_DEPTH} levels`);
    if (value === null || typeof value === "string" || typeof value === "boolean") return value;
    if (typeof value === "bigint") return integerOf(value);
    if (typeof value === "number") return Number.isFinite(value) ? value : refuse(path, "is not a finite number");
    if (Array.isArray(value)) {
      return Array.from(value, (item, index) => visit(item, shape.item(), [...path, { index }]));
    }
    const type = Object.prototype.toString.call(value).slice("[object ".length, -1);
    if (type === "Date") return timeText(value as Date, shape) ?? refuse(path, "is an invalid Date");
    if (type !== "Object") return refuse(path, `is of type ${type}, which JSON cannot hold`);

    const data = dataOf(value);
    if (!isObject(data)) return visit(data, shape, path);
    const members = Object.entries<unknown>(data).filter(([, member]) => member !== undefined);
    const entries = members.map(([name, member]): [string, Json] => {
      const field = wireName(name, shape);
      const here = [...path, { field }];
      if (field !== name) {
        if (members.some(([other]) => other === field)) refuse(path, `has both ${name} and ${field}`);
        renamed.set(printPath(here), name);
      }
      return [field, visit(member, shape.field(field), here)];
    });
    return Object.fromEntries(entries);
  }

  return { value: visit(given, root, []), renamed };
}

/** Gives fields the caller's names again, because a client that renames a field drops it under its real name. */
function withCallersNames(value: Json, renamed: WireForm["renamed"], path: FieldPath = []): Json {
  if (renamed.size === 0) return value;
  if (Array.isArray(value)) return value.map((item, index) => withCallersNames(item, renamed, [...path, { index }]));
  if (!isObject(value)) return value;
  return Object.fromEntries(
    Object.entries(value).map(([field, member]) => {
      const here = [...path, { field }];
      return [renamed.get(printPath(here)) ?? field, withCallersNames(member, renamed, here)];
    }),
  );
}

/** Models such as those of kubernetes-models say what they stand for by `toJSON`. */
function dataOf(value: unknown): unknown {
  const hasData = isObject(value) && typeof (value as { toJSON?: unknown }).toJSON === "function";
  return hasData ? (value as unknown as { toJSON(): unknown }).toJSON() : value;
}

/** client-node's models of built-in types spell `from` as `_from`, `$ref` as `ref`, and dashes as underscores. */
function wireName(name: string, shape: Shape): string {
  if (shape.type === null || shape.declares(name)) return name;
  return [name.replace(/^_/, ""), `$${name}`, name.replaceAll("_", "-")].find((one) => shape.declares(one)) ?? name;
}

/** A time as the API server prints it, so that a Date equals what is stored of it. */
function timeText(date: Date, { type }: Shape): string | null {
  if (Number.isNaN(date.getTime())) return null;
  const text = Date.prototype.toISOString.call(date);
  if (type === "meta.Time") return text.replace(/\.\d+Z$/, "Z");
  return type === "meta.MicroTime" ? text.replace("Z", "000Z") : text;
}
