import schemas from "../kinds/schemas.json" with { type: "json" };
import { groupOf, type KubeObject, type ObjectRef } from "../manifest/identity";
import { entriesAt, get, listAt, objectOf, textAt, type JsonObject } from "../manifest/json";
import { shapeOfKind, type Shape } from "./shape";

const DEFINITIONS = schemas as unknown as JsonObject;
const BUILT_IN = { components: { schemas: DEFINITIONS } };
const OBJECT_META = { $ref: "io.k8s.apimachinery.pkg.apis.meta.v1.ObjectMeta" };

/** The shape of a kind without a cluster: by the first of `crds` that defines it, else by the bundled schemas. */
export function bundledShape(ref: Pick<ObjectRef, "apiVersion" | "kind">, crds: readonly KubeObject[] = []): Shape {
  const [group, version = ""] = [groupOf(ref.apiVersion), ref.apiVersion.split("/").pop()];
  const defined = crds
    .filter((crd) => textAt(crd, "spec", "group") === group && textAt(crd, "spec", "names", "kind") === ref.kind)
    .flatMap((crd) => listAt(crd, "spec", "versions"))
    .find((candidate) => textAt(candidate, "name") === version);
  const schema = entriesAt(defined, "schema", "openAPIV3Schema");
  if (schema.length === 0) return shapeOfKind(BUILT_IN, ref);

  const text = { type: "string" };
  const properties = objectOf([
    ...entriesAt(get(objectOf(schema), "properties")),
    ...Object.entries({ apiVersion: text, kind: text, metadata: OBJECT_META }),
  ]);
  const custom = {
    ...objectOf(schema),
    properties,
    "x-kubernetes-group-version-kind": [{ group, version, kind: ref.kind }],
  };
  const metadataTypes = Object.entries(DEFINITIONS).filter(([name]) => name.includes(".apis.meta."));
  return shapeOfKind({ components: { schemas: objectOf([...metadataTypes, ["custom", custom]]) } }, ref);
}
