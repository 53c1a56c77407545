import type { Grant } from "./contract";

/** Such as "approver in cluster prod; namespaces shop, billing". */
export function describeGrant({ role, clusters, namespaces, sources }: Grant): string {
  const limits = Object.entries({ cluster: clusters, namespace: namespaces, source: sources }).flatMap(
    ([noun, names]) => (names ? [`${noun}${names.length > 1 ? "s" : ""} ${names.join(", ")}`] : []),
  );
  return `${role} ${limits.length > 0 ? `in ${limits.join("; ")}` : "everywhere"}`;
}
