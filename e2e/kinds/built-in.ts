import { groupKindOf } from "../../lib/manifest/identity";
import { isObject } from "../../lib/manifest/json";
import { shapeOfKind } from "../../lib/plan";

/** Every built-in kind that can be created and kept, in each version that the cluster serves. */
export async function builtInKinds(admin) {
  const { items } = await admin.send("GET", "/apis/apiregistration.k8s.io/v1/apiservices");
  const served = items.filter(
    ({ metadata }) => metadata.labels?.["kube-aggregator.kubernetes.io/automanaged"] === "onstart",
  );
  const apiVersions = served.map(({ spec }) => (spec.group ? `${spec.group}/${spec.version}` : spec.version));
  const kinds = [...apiVersions, "apiregistration.k8s.io/v1"].map(async (apiVersion) => {
    const base = apiVersion === "v1" ? "/api/v1" : `/apis/${apiVersion}`;
    const [{ resources }, openApi] = await Promise.all(
      [base, `/openapi/v3${base}`].map((path) => admin.send("GET", path)),
    );
    return resources
      .filter(({ name, verbs }) => !name.includes("/") && verbs.includes("create") && verbs.includes("get"))
      .map(({ name, kind, namespaced }) => ({
        apiVersion,
        kind,
        namespaced,
        groupKind: groupKindOf({ apiVersion, kind }),
        shape: shapeOfKind(openApi, { apiVersion, kind }),
        path: (namespace) => `${base}${namespaced ? `/namespaces/${namespace}` : ""}/${name}`,
      }));
  });
  return (await Promise.all(kinds)).flat();
}

export function kindOf(kinds, object) {
  return kinds.find(({ apiVersion, kind }) => apiVersion === object.apiVersion && kind === object.kind);
}

/** The shape of every field of these kinds, by `group.Type.field`. */
export function fieldsOf(kinds) {
  const fields = new Map();
  const visit = (shape, seen) => {
    if (shape.form === "list") return visit(shape.item(), seen);
    if (shape.form === "map") return visit(shape.field(""), seen);
    for (const field of shape.fieldNames.map((name) => shape.field(name))) {
      if (seen.has(field.row)) continue;
      seen.add(field.row);
      fields.set(field.row, field);
      visit(field, seen);
    }
  };
  for (const { shape } of kinds) visit(shape, new Set());
  return fields;
}

/** Each struct within a value, with the keys that lead to it. */
export function structsIn(value, shape, keys = []) {
  if (Array.isArray(value)) return value.flatMap((item, index) => structsIn(item, shape.item(), [...keys, index]));
  if (!isObject(value)) return [];
  const below = Object.entries(value).flatMap(([name, child]) => structsIn(child, shape.field(name), [...keys, name]));
  return shape.form === "struct" ? [{ value, shape, keys }, ...below] : below;
}

export const valueAt = (object, keys) => keys.reduce((value, key) => value?.[key], object);

/** A copy with another value at one place. `undefined` takes the field out. */
export function withValue(object, keys, value) {
  const copy = structuredClone(object);
  const parent = valueAt(copy, keys.slice(0, -1));
  if (value === undefined) delete parent[keys.at(-1)];
  else parent[keys.at(-1)] = value;
  return copy;
}
