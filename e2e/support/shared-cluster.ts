import { inject } from "vitest";
import { testCluster, type TestCluster } from "./test-cluster";

/** The control plane that all of e2e/cluster shares. Files run in parallel, so each test keeps to its own namespace. */
export function sharedCluster(): TestCluster {
  return testCluster(inject("cluster"));
}
