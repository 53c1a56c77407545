import { describeRef, type KubeObject, type ObjectRef } from "../manifest/identity";
import type { JsonObject } from "../manifest/json";

export type Kind = Pick<ObjectRef, "apiVersion" | "kind">;

export type Resolution =
  /**
   * `openApi` is the group version's OpenAPI v3 document, the same object for as long as it is unchanged.
   * It is null while the server has published no schema for the kind.
   */
  | { kind: "served"; namespaced: boolean; openApi: JsonObject | null }
  /** `alternatives` are the apiVersions under which the cluster does serve this kind. */
  | { kind: "unserved"; alternatives: string[] }
  | { kind: "failed"; message: string };

/** `missing` is a 404 for the object, or an object that cannot exist: its kind is served in no version, or no object may have its name. */
export type Read = { kind: "found"; object: KubeObject } | { kind: "missing" } | { kind: "failed"; message: string };

/** A kind as the cluster serves it. */
export interface Resource extends Kind {
  plural: string;
  namespaced: boolean;
}

/** Part of a resource's objects. Null stands for any. */
export interface Scope {
  namespace: string | null;
  name: string | null;
  /** A label selector. Only a survey has one. */
  labels?: string;
}

export const EVERYWHERE: Scope = { namespace: null, name: null };

const IMPOSSIBLE = /^\.{0,2}$|[/%]|\p{Surrogate}/u;

export function keyOfKind({ apiVersion, kind }: Kind): string {
  return JSON.stringify([apiVersion, kind]);
}

export function keyOfScope({ namespace, name }: Scope): string {
  // This runs for every object in every list. The length keeps it unambiguous, whatever the two hold.
  return (namespace === null ? "*" : `${namespace.length}:${namespace}`) + (name === null ? "" : `/${name}`);
}

export function covers(scope: Scope, { namespace, name }: Scope): boolean {
  return (scope.namespace ?? namespace) === namespace && (scope.name ?? name) === name;
}

/** `api/v1` or `apis/apps/v1`. */
export function rootOf(apiVersion: string): string {
  return `${apiVersion.includes("/") ? "apis" : "api"}/${apiVersion}`;
}

/**
 * Kubernetes lets no object have such a name. Escaping would not make one safe in a URL: the server and proxies
 * decode a path before they route it.
 */
export function hasImpossibleName({ namespace, name }: Scope): boolean {
  return (namespace !== null && IMPOSSIBLE.test(namespace)) || (name !== null && IMPOSSIBLE.test(name));
}

export function whyOutOfScope({ namespaced }: Resource, ref: ObjectRef): string | null {
  if (namespaced === (ref.namespace !== null)) return null;
  return `${describeRef(ref)} ${namespaced ? "needs a namespace" : "is cluster-scoped, and cannot have a namespace"}.`;
}

/** The path of an object, or of its collection where `name` is null. */
export function pathOf({ apiVersion, plural }: Resource, scope: Scope, query: Record<string, string> = {}): string {
  if (hasImpossibleName(scope)) throw new Error("A name that no object can have must not reach a URL.");
  const { namespace, name } = scope;
  const segments = [...(namespace === null ? [] : ["namespaces", namespace]), plural, ...(name === null ? [] : [name])];
  const search = new URLSearchParams(query).toString();
  return `/${rootOf(apiVersion)}/${segments.map(encodeURIComponent).join("/")}${search && `?${search}`}`;
}

/** The path that lists or watches a scope. RBAC counts a name in the field selector as a `resourceNames` match. */
export function selectionPathOf(
  resource: Resource,
  { namespace, name, labels }: Scope,
  query: Record<string, string>,
): string {
  const selector = name === null ? undefined : { fieldSelector: `metadata.name=${name.replace(/[\\,=]/g, "\\$&")}` };
  return pathOf(
    resource,
    { namespace, name: null },
    { ...query, ...selector, ...(labels && { labelSelector: labels }) },
  );
}
