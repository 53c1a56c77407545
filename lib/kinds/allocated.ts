import { fieldsPath, type FieldPath } from "../manifest/field-path";
import { listAt, textAt, type Json } from "../manifest/json";
import { table } from "./table";

/** Where a kind holds values that the API server hands out, each to one object in the cluster. */
export interface Pooled {
  /** Its IP addresses. The first path has the main one. A dry run does not notice that an address is taken. */
  addresses: readonly [FieldPath, ...FieldPath[]];
  /** Stands in an address's place to ask for none. */
  noAddress: string;
  /** Where it has or may get a port on every node. A dry run is refused one that is taken. */
  ports: (object: Json) => FieldPath[];
  /** Whether the server reserves those ports for it. */
  holdsPorts: (object: Json) => boolean;
}

/** By `Kind.group`. */
export const POOLED = table<Pooled>({
  Service: {
    addresses: [fieldsPath("spec", "clusterIP"), fieldsPath("spec", "clusterIPs")],
    noAddress: "None",
    ports: (service) => [
      ...listAt(service, "spec", "ports").map((_, index) => [
        ...fieldsPath("spec", "ports"),
        { index },
        { field: "nodePort" },
      ]),
      fieldsPath("spec", "healthCheckNodePort"),
    ],
    holdsPorts: (service) => ["NodePort", "LoadBalancer"].includes(textAt(service, "spec", "type") ?? ""),
  },
});

/** Names that admission draws at random for parts of a new object, and what stands for them all. By `Kind.group`. */
export const DRAWN_NAMES = table<{ pattern: RegExp; standIn: string }>({
  Pod: { pattern: /^kube-api-access-[a-z0-9]{5}$/, standIn: "kube-api-access-*" },
});
