import { textAt, type JsonObject } from "./json";

/** An object that can be addressed. Everything else in it is unchecked. */
export type KubeObject = JsonObject & { apiVersion: string; kind: string; metadata: JsonObject & { name: string } };

/** Addresses one object in one cluster. `namespace` is null for a cluster-scoped one. */
export interface ObjectRef {
  apiVersion: string;
  kind: string;
  namespace: string | null;
  name: string;
}

export function refOf(object: KubeObject): ObjectRef {
  const { apiVersion, kind, metadata } = object;
  return { apiVersion, kind, namespace: textAt(metadata, "namespace") || null, name: metadata.name };
}

/** `apps` for `apps/v1`, and the empty string for the core group. */
export function groupOf(apiVersion: string): string {
  return apiVersion.slice(0, Math.max(apiVersion.indexOf("/"), 0));
}

/** `Deployment.apps`, or `Service` in the core group. */
export function groupKindOf({ apiVersion, kind }: Pick<ObjectRef, "apiVersion" | "kind">): string {
  const group = groupOf(apiVersion);
  return group ? `${kind}.${group}` : kind;
}

/** The same for every version of one object. */
export function identityOf(ref: ObjectRef): string {
  return JSON.stringify([groupOf(ref.apiVersion), ref.kind, ref.namespace, ref.name]);
}

/** `Deployment shop/web`, for messages. */
export function describeRef({ kind, namespace, name }: ObjectRef): string {
  return `${kind} ${namespace === null ? name : `${namespace}/${name}`}`;
}
