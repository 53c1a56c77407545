import { groupBy } from "../../../../manifest/group-by";
import { groupOf } from "../../../../manifest/identity";
import { listAt, textAt, type JsonObject } from "../../../../manifest/json";
import type { ClusterAccess } from "../../recipe";
import { textsAt } from "../values";

const DISCOVERY = /^\/(version|api|apis|api\/v1|apis\/[^/]+\/[^/]+)$/;
const BUILT_IN = /^[^.]*$|\.k8s\.io$/;

/**
 * Argo CD only templates a chart, and tells it the cluster's versions. So a lookup finds nothing, and nor is there a
 * release to upgrade. A source's `kubeVersion` and `apiVersions` stand in for the cluster's.
 */
export function asArgoSeesIt(cluster: ClusterAccess, helm: JsonObject): ClusterAccess {
  const version = textAt(helm, "kubeVersion")?.replace(/^v?/, "v");
  const stated = textsAt(helm, "apiVersions").map((each) => each.split(/\/(?=[A-Z])/));
  const kinds = groupBy(
    stated.filter(([groupVersion = ""]) => groupVersion.includes("/")),
    ([groupVersion = ""]) => groupVersion,
  );
  const found = (body: JsonObject): { kind: "success"; body: JsonObject } => ({ kind: "success", body });

  async function get(path: string, accept?: string): ReturnType<ClusterAccess["get"]> {
    if (!DISCOVERY.test(path)) return { kind: "failure", code: 404, message: "" };
    if (path === "/version" && version && version !== "v") {
      const [major = "", minor = ""] = version.slice(1).split(".");
      return found({ major, minor, gitVersion: version });
    }
    if (stated.length === 0) return cluster.get(path, accept);
    const reply = await cluster.get(path);
    if (path === "/apis" && reply.kind === "success") {
      const served = listAt(reply.body, "groups")
        .flatMap((group) => listAt(group, "versions").flatMap((each) => textAt(each, "groupVersion") ?? []))
        .filter((groupVersion) => BUILT_IN.test(groupOf(groupVersion)));
      const groups = [...groupBy([...new Set([...served, ...kinds.keys()])], groupOf)].map(([name, all]) => ({
        name,
        versions: all.map((groupVersion) => ({ groupVersion, version: groupVersion.slice(name.length + 1) })),
      }));
      return found({ ...reply.body, groups });
    }
    const groupVersion = path.slice("/apis/".length);
    if (!kinds.has(groupVersion)) return reply;
    const served = listAt(reply.kind === "success" ? reply.body : null, "resources");
    const more = (kinds.get(groupVersion) ?? [])
      .flatMap(([, kind]) => (kind === undefined || served.some((each) => textAt(each, "kind") === kind) ? [] : [kind]))
      .map((kind) => ({ kind, name: `${kind.toLowerCase()}s`, namespaced: true, verbs: ["get"] }));
    return found({ kind: "APIResourceList", apiVersion: "v1", groupVersion, resources: [...served, ...more] });
  }
  return { ...cluster, get, reaches: () => true };
}
