import type { TestProject } from "vitest/node";
import { startTestCluster, type ClusterAddress } from "./test-cluster";

declare module "vitest" {
  interface ProvidedContext {
    cluster: ClusterAddress;
  }
}

export default async function setUp(project: TestProject) {
  const cluster = await startTestCluster();
  project.provide("cluster", cluster.address);
  return cluster.stop;
}
