import type { Logger } from "pino";
import type { Cluster } from "../cluster/cluster";
import type { Fights } from "../fights/sighting";
import type { Store } from "../store/store";
import type { Registry } from "./registry";
import type { WriteCounts } from "./stats";

/** What the parts of the engine share. */
export interface Context {
  store: Store;
  cluster: Cluster;
  registry: Registry;
  log: Logger;
  /** A trial has none. */
  fights?: Fights | undefined;
  writes: WriteCounts;
}
