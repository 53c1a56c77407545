import { groupKindOf, groupOf } from "../manifest/identity";
import { listAt, textAt, type Json } from "../manifest/json";
import { failure, type Failure } from "./reply";
import { keyOfKind, type Kind, type Resource } from "./resource";
import type { Transport } from "./transport";

export interface Discovery {
  kind: "discovered";
  /** By `keyOfKind`. Within a group, the preferred version comes first. */
  resources: Map<string, Resource>;
  /** The apiVersions whose aggregated API server does not answer. */
  broken: string[];
  /** The `Kind.group`s that are stored, as a review or a binding is not. */
  deletable: Set<string>;
}

const AGGREGATED = ["v2", "v2beta1"]
  .map((version) => `application/json;g=apidiscovery.k8s.io;v=${version};as=APIGroupDiscoveryList`)
  .concat("application/json")
  .join(",");

/** Every kind that the cluster serves, in two requests. */
export async function discover(transport: Transport): Promise<Discovery | Failure> {
  const replies = await Promise.all(["/api", "/apis"].map((path) => transport.send({ path, accept: AGGREGATED })));
  const discovery: Discovery = { kind: "discovered", resources: new Map(), broken: [], deletable: new Set() };
  for (const reply of replies) {
    if (reply.kind === "failure") return reply;
    if (reply.body.kind !== "APIGroupDiscoveryList") {
      return failure("The API server has no aggregated discovery, which came with Kubernetes 1.27.");
    }
    for (const group of listAt(reply.body, "items")) addGroup(discovery, group);
  }
  return discovery;
}

function addGroup({ resources, broken, deletable }: Discovery, group: Json): void {
  for (const version of listAt(group, "versions")) {
    const apiVersion = [textAt(group, "metadata", "name"), textAt(version, "version")].filter(Boolean).join("/");
    if (textAt(version, "freshness") === "Stale") {
      broken.push(apiVersion);
      continue;
    }
    for (const entry of listAt(version, "resources")) {
      const [kind, plural] = [textAt(entry, "responseKind", "kind"), textAt(entry, "resource")];
      if (!kind || !plural) continue;
      const resource = { apiVersion, kind, plural, namespaced: textAt(entry, "scope") === "Namespaced" };
      resources.set(keyOfKind(resource), resource);
      if (listAt(entry, "verbs").includes("delete")) deletable.add(groupKindOf(resource));
    }
  }
}

/** Other versions in the kind's own group or, failing that, in a built-in group, as Ingress left `extensions`. */
export function alternativesTo({ apiVersion, kind }: Kind, { resources }: Discovery): string[] {
  const versions = [...resources.values()].filter((each) => each.kind === kind).map((each) => each.apiVersion);
  const inGroup = versions.filter((each) => groupOf(each) === groupOf(apiVersion));
  return inGroup.length > 0 || !isBuiltIn(apiVersion) ? inGroup : versions.filter(isBuiltIn);
}

function isBuiltIn(apiVersion: string): boolean {
  return /^[^.]*$|^[^.]+\.k8s\.io$|^rbac\.authorization\.k8s\.io$/.test(groupOf(apiVersion));
}
