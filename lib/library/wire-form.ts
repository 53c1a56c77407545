import { printPath, type FieldPath } from "../manifest/field-path";
import { isObject, type Json } from "../manifest/json";
import { integerOf } from "../manifest/json-text";
import { MAX_DEPTH } from "../manifest/limits/limits";
import type { Shape } from "../plan";

export interface WireForm {
  value: Json;
  /** The caller's own name of each field that was renamed, by its printed path. */
  renamed: ReadonlyMap<string, string>;
}

/** Copies a caller's value into the JSON that the API server sees. An error names a place in `input`, never a value. */
export function toWireForm(given: unknown, root: Shape, input: string): WireForm {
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
export function withCallersNames(value: Json, renamed: WireForm["renamed"], path: FieldPath = []): Json {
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
export function dataOf(value: unknown): unknown {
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
