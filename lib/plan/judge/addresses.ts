import { refOf, type KubeObject } from "../../manifest/identity";
import { get, listAt, textAt } from "../../manifest/json";
import type { Problem } from "../plan";
import type { Asking } from "../question";

/** Finds the cluster IPs that a Service asks for and another holds. A dry run does not notice them. */
export function* takenAddresses(service: KubeObject): Asking<Problem[]> {
  if (service.apiVersion !== "v1" || service.kind !== "Service") return [];
  const { namespace, name } = refOf(service);
  const problems: Problem[] = [];
  for (const address of new Set([get(service, "spec", "clusterIP"), ...listAt(service, "spec", "clusterIPs")])) {
    if (typeof address !== "string" || ["", "None"].includes(address)) continue;
    const ref = { apiVersion: "networking.k8s.io/v1", kind: "IPAddress", namespace: null, name: address };
    const answer = yield { verb: "get", ref };
    if (answer.kind !== "accepted") continue;
    const holder = ["namespace", "name"].map((part) => textAt(answer.object, "spec", "parentRef", part)).join("/");
    if (holder === `${namespace ?? ""}/${name}`) continue;
    const message = `The address ${address} is held by the Service ${holder}.`;
    problems.push({ severity: "error", message, path: "spec.clusterIP" });
  }
  return problems;
}
