import { MEANINGFUL_EMPTY_STRINGS, UNSET_ZEROS } from "../kinds/zero-values";
import { groupOf, type ObjectRef } from "../manifest/identity";
import { entriesAt, get, isEmpty, isObject, listAt, textAt, type Json, type JsonObject } from "../manifest/json";

const BUILT_IN_TYPE =
  /^io\.k8s\.(?:api|apimachinery|apiextensions-apiserver|kube-aggregator)\.(?:.*\.)?(\w+)\.v\w+\.(\w+)$/;

/** What the cluster's OpenAPI v3 schema says about one place in an object. Children are resolved on demand. */
export class Shape {
  /** `struct` has declared fields, `map` has values of one shape, and `open` takes the form of its value. */
  readonly form: "struct" | "map" | "list" | "scalar" | "open";
  /** A built-in type as `group.Type`, which is how lib/kinds names it. */
  readonly type: string | null;
  /** One value to its owners: a list that is neither keyed nor a set, or a map so marked. */
  readonly atomic: boolean;
  readonly listKeys: readonly string[];
  /** The fields that an object here must have, and that no default supplies. */
  readonly required: readonly string[];
  readonly default: Json | undefined;
  readonly keepsNull: boolean;
  readonly isQuantity: boolean;
  readonly isBytes: boolean;
  readonly isPassword: boolean;

  private readonly schema: JsonObject;
  private readonly properties: JsonObject;
  /** The CEL rules, without spaces. */
  private readonly validations: string[];
  private readonly children = new Map<string | null, Shape>();

  /** `row` is `group.Type.field` for a field of a built-in type. */
  constructor(
    node: Json | undefined,
    private readonly definitions: Json | undefined,
    readonly row: string | null = null,
  ) {
    const reference = textAt(node, "$ref") ?? textAt(listAt(node, "allOf")[0], "$ref") ?? "";
    // A CRD's `items` and `additionalProperties` are published as "anything", but an object there is a schema.
    const name = reference.replace(/^.*\//, "").replace(/(?<=\.JSONSchemaProps)Or\w+$/, "");
    const schema = (this.schema = Object.fromEntries([...entriesAt(definitions, name), ...entriesAt(node)]));
    const [, group, type] = BUILT_IN_TYPE.exec(name) ?? [];
    this.type = group && type ? `${group}.${type}` : null;
    this.form = formOf(schema);
    const listType = schema["x-kubernetes-list-type"] ?? listTypeByStrategy(schema);
    const keys = schema["x-kubernetes-list-map-keys"] ?? [schema["x-kubernetes-patch-merge-key"] ?? null];
    this.listKeys = listType === "map" ? listAt(keys).filter((key) => typeof key === "string") : [];
    this.atomic =
      this.form === "list"
        ? listType === "atomic"
        : schema["x-kubernetes-map-type"] === "atomic" || name.endsWith(".RawExtension");
    this.default = schema.default;
    this.keepsNull = schema.nullable === true || (this.form === "open" && name === "" && schema.type === undefined);
    this.isQuantity =
      name.endsWith(".resource.Quantity") || (textAt(schema, "pattern")?.includes("[KMGTPE]i") ?? false);
    this.isBytes = schema.format === "byte";
    this.isPassword = schema.format === "password";
    this.properties = isObject(schema.properties) ? schema.properties : {};
    this.required = listAt(schema, "required")
      .filter((name) => typeof name === "string")
      // A built-in type gives its zero as the default of each field that is no pointer.
      .filter((name) => this.type !== null || get(this.properties, name, "default") === undefined);
    this.validations = listAt(schema, "x-kubernetes-validations").map(
      (validation) => textAt(validation, "rule")?.replace(/\s/g, "") ?? "",
    );
  }

  get fieldNames(): string[] {
    return Object.keys(this.properties);
  }

  /** Whether the server stores fields here that the schema does not declare. */
  get takesAnyField(): boolean {
    return this.form === "map" || this.form === "open" || this.schema["x-kubernetes-preserve-unknown-fields"] === true;
  }

  declares(name: string): boolean {
    return Object.hasOwn(this.properties, name);
  }

  field(name: string): Shape {
    const known = this.children.get(name);
    if (known) return known;
    if (!this.declares(name)) return this.child(null, this.schema.additionalProperties, null);
    return this.child(name, this.properties[name], this.type && `${this.type}.${name}`);
  }

  item(): Shape {
    return this.child(null, this.schema.items, null);
  }

  /** Whether a CEL rule here forbids any change to this value, or to its field `name`. */
  forbidsChange(name?: string): boolean {
    if (this.validations.length === 0) return false;
    const field = name === undefined ? "" : `.${name}`;
    return this.validations.some(
      (rule) => rule === `self${field}==oldSelf${field}` || rule === `oldSelf${field}==self${field}`,
    );
  }

  private child(key: string | null, node: Json | undefined, row: string | null): Shape {
    let shape = this.children.get(key);
    if (!shape) this.children.set(key, (shape = new Shape(node, this.definitions, row)));
    return shape;
  }
}

function formOf(schema: JsonObject): Shape["form"] {
  if (schema.type === "array") return "list";
  if (isObject(schema.properties)) return "struct";
  if (isObject(schema.additionalProperties)) return "map";
  const isScalar = schema.oneOf ?? schema["x-kubernetes-int-or-string"] ?? (schema.type && schema.type !== "object");
  return isScalar ? "scalar" : "open";
}

function listTypeByStrategy(schema: JsonObject): string {
  if (!textAt(schema, "x-kubernetes-patch-strategy")?.includes("merge")) return "atomic";
  return schema["x-kubernetes-patch-merge-key"] === undefined ? "set" : "map";
}

const STRINGS = { type: "object", additionalProperties: { type: "string" } };

/** What holds for every object, for a kind whose schema is not to be had. */
export const ANY_KIND = new Shape(
  {
    "x-kubernetes-preserve-unknown-fields": true,
    properties: {
      metadata: {
        "x-kubernetes-preserve-unknown-fields": true,
        properties: {
          labels: STRINGS,
          annotations: STRINGS,
          finalizers: { type: "array", "x-kubernetes-list-type": "set" },
          ownerReferences: { type: "array", "x-kubernetes-list-type": "map", "x-kubernetes-list-map-keys": ["uid"] },
        },
      },
    },
  },
  undefined,
);

const kindsByDocument = new WeakMap<JsonObject, Map<string, Shape>>();

/** The shape of a kind in an OpenAPI v3 document. Without one, maps merge by key and lists are atomic. */
export function shapeOfKind(openApi: JsonObject | null, ref: Pick<ObjectRef, "apiVersion" | "kind">): Shape {
  if (!openApi) return ANY_KIND;
  const kinds = kindsByDocument.get(openApi) ?? indexKinds(openApi);
  kindsByDocument.set(openApi, kinds);
  return kinds.get([groupOf(ref.apiVersion), ref.apiVersion.split("/").pop(), ref.kind].join("/")) ?? ANY_KIND;
}

function indexKinds(openApi: JsonObject): Map<string, Shape> {
  const definitions = get(openApi, "components", "schemas");
  const entries = entriesAt(definitions).flatMap(([name, schema]) =>
    listAt(schema, "x-kubernetes-group-version-kind").map((served) => {
      const key = ["group", "version", "kind"].map((part) => textAt(served, part)).join("/");
      return [key, new Shape({ $ref: name }, definitions)] as const;
    }),
  );
  return new Map(entries);
}

/** What a Go client adds to an object by reading and writing it: nulls, and maps of them. */
export function isPadding(value: Json | undefined): boolean {
  return value === null || (isObject(value) && Object.values(value).every(isPadding));
}

/** Whether a field of a built-in kind holds a zero that the server cannot tell from no value. */
export function isUnstoredZero(value: Json | undefined, shape: Shape): boolean {
  const { row, form } = shape;
  if (row === null || value === undefined) return false;
  if (value === "") return form === "scalar" && !shape.isQuantity && !MEANINGFUL_EMPTY_STRINGS.has(row);
  if (value === 0 || value === false) return UNSET_ZEROS.has(row);
  if (Array.isArray(value)) return form === "list" && value.length === 0;
  if (!isObject(value)) return false;
  // The schema gives the default `{}` to exactly those structs that are not pointers.
  const alwaysExists = form === "map" || (form === "struct" && isObject(shape.default));
  return alwaysExists && Object.entries(value).every(([name, child]) => isUnstoredZero(child, shape.field(name)));
}

/** An unstored `""`, `[]` or `{}`, as templates leave for others to fill. Unlike `false` or `0`, it asks for nothing. */
export function isBlank(value: Json | undefined, shape: Shape): boolean {
  return shape.default === undefined && isEmpty(value) && isUnstoredZero(value, shape);
}
