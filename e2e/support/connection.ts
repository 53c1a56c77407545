import { randomBytes } from "node:crypto";
import { onTestFinished } from "vitest";
import type { Tracking } from "../../lib/cluster/cluster";
import { connectCluster } from "../../lib/cluster/connect";
import { until } from "./until";

/** lib/cluster, for the length of one test. */
export function connect(kubeconfig: string, watchSeconds?: number) {
  const connection = connectCluster({ kubeconfig }, watchSeconds);
  onTestFinished(() => connection.close());
  return connection;
}

export function configMap(namespace: string, name: string, value = "first") {
  return { apiVersion: "v1", kind: "ConfigMap", metadata: { namespace, name }, data: { value } };
}

/** Waits until a tracked ConfigMap holds this value, or is `missing` or `failed`. */
export function untilSeen(tracking: Tracking, expected: string) {
  return until(`the object to be ${expected}`, async () => {
    const read = await tracking.current();
    return (read.kind === "found" ? read.object.data.value : read.kind) === expected && read;
  });
}

/** A CRD in a group of its own, whose objects look like `configMap`'s. */
export function widgetCrd() {
  const group = `g${randomBytes(4).toString("hex")}.example.com`;
  const properties = { data: { type: "object", "x-kubernetes-preserve-unknown-fields": true } };
  const versions = [
    { name: "v1", served: true, storage: true, schema: { openAPIV3Schema: { type: "object", properties } } },
  ];
  const crd = {
    apiVersion: "apiextensions.k8s.io/v1",
    kind: "CustomResourceDefinition",
    metadata: { name: `widgets.${group}` },
    spec: { group, scope: "Namespaced", names: { kind: "Widget", plural: "widgets" }, versions },
  };
  return { crd, properties, type: { apiVersion: `${group}/v1`, kind: "Widget" } };
}
