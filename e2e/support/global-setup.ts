import type { TestProject } from "vitest/node";
import { startChosenDatabase } from "./database";
import { startTestCluster, type ClusterAddress } from "./test-cluster";

declare module "vitest" {
  interface ProvidedContext {
    cluster: ClusterAddress;
  }
}

export default async function setUp(project: TestProject) {
  const [cluster, postgres] = await Promise.all([startTestCluster(), startChosenDatabase()]);
  project.provide("cluster", cluster.address);
  return () => Promise.all([cluster.stop(), postgres?.stop()]);
}
