import { fieldsPath } from "../manifest/field-path";
import { groupKindOf, type KubeObject } from "../manifest/identity";
import { get, listAt, textAt, type JsonObject } from "../manifest/json";
import { NEVER_GATED, type GateSettings } from "../model/records";
import { ANY_KIND, withValue, type GatedWrite } from "../plan";
import { fitsGlob } from "../text/glob";
import type { AdmissionRequest } from "./admission-review";
import type { Surroundings } from "./surroundings";

const SCALABLE: Record<string, string> = {
  "deployments.apps": "Deployment",
  "replicasets.apps": "ReplicaSet",
  "statefulsets.apps": "StatefulSet",
  "replicationcontrollers.": "ReplicationController",
};

export function isGatedRequester({ requesters }: GateSettings, { userInfo }: AdmissionRequest): boolean {
  const names = [userInfo.username, ...(userInfo.groups ?? [])];
  return requesters?.some((glob) => names.some((name) => fitsGlob(glob, name))) ?? true;
}

/** Null if the request is none of this gate's business. The cluster's webhook configuration may be out of date. */
export async function writeIn(
  request: AdmissionRequest,
  gate: GateSettings,
  around: Surroundings,
): Promise<GatedWrite | null> {
  const { namespace, subResource, operation } = request;
  if (request.dryRun || operation === "CONNECT" || (subResource && subResource !== "scale")) return null;
  if (namespace && (namespace === NEVER_GATED || !gate.namespaces.includes(namespace))) return null;
  if (subResource) return scalingIn(request, gate, around);

  const { group, version, kind } = request.kind;
  const type = { apiVersion: group ? `${group}/${version}` : version, kind };
  if (!gate.kinds.includes(groupKindOf(type))) return null;
  const side = (object: JsonObject | null | undefined): KubeObject => {
    if (textAt(object, "metadata", "name") === undefined)
      throw new Error(`A request to ${operation} lacks its object.`);
    return { ...object, ...type } as KubeObject;
  };
  switch (operation) {
    case "CREATE":
      return { verb: "create", before: null, after: side(request.object) };
    case "UPDATE":
      return { verb: "update", before: side(request.oldObject), after: side(request.object) };
    case "DELETE": {
      const orphans = get(request.options, "orphanDependents") === true;
      const propagation = orphans ? "Orphan" : (textAt(request.options, "propagationPolicy") ?? "Background");
      return { verb: "delete", before: side(request.oldObject), after: null, propagation };
    }
  }
}

/** The same write as an edit of the object's replica count, so that the same rules and policies apply. */
async function scalingIn(
  request: AdmissionRequest,
  gate: GateSettings,
  around: Surroundings,
): Promise<GatedWrite | null> {
  const { group, version } = request.resource;
  const { kind, keys } = await scaledBy(request.resource, around);
  const apiVersion = group ? `${group}/${version}` : version;
  if (!gate.kinds.includes(groupKindOf({ apiVersion, kind }))) return null;

  const { metadata } = request.oldObject as KubeObject;
  const ref = { apiVersion, kind, namespace: request.namespace ?? null, name: metadata.name };
  const read = await around.read(ref, textAt(metadata, "resourceVersion"));
  const whole = read.kind === "found" ? read.object : { apiVersion, kind, metadata };
  const object = { ...whole, metadata: { ...whole.metadata, ...metadata } };
  // A Scale leaves out a count of zero.
  const at = (scale: AdmissionRequest["object"]): KubeObject =>
    withValue<KubeObject>(object, fieldsPath(...keys), get(scale, "spec", "replicas") ?? 0, ANY_KIND);
  return { verb: "update", before: at(request.oldObject), after: at(request.object) };
}

async function scaledBy(
  { group, version, resource }: AdmissionRequest["resource"],
  around: Surroundings,
): Promise<{ kind: string; keys: string[] }> {
  const name = `${resource}.${group}`;
  const builtIn = SCALABLE[name];
  if (builtIn) return { kind: builtIn, keys: ["spec", "replicas"] };
  const read = await around.read({
    apiVersion: "apiextensions.k8s.io/v1",
    kind: "CustomResourceDefinition",
    namespace: null,
    name,
  });
  const crd = read.kind === "found" ? read.object : null;
  const served = listAt(crd, "spec", "versions").find((each) => textAt(each, "name") === version);
  const [kind, path] = [
    textAt(crd, "spec", "names", "kind"),
    textAt(served, "subresources", "scale", "specReplicasPath"),
  ];
  if (!kind || !path) throw new Error(`What scaling ${name} changes is unknown, since its CRD cannot be read.`);
  return { kind, keys: path.split(".").slice(1) };
}
