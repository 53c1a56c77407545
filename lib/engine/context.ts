import type { Logger } from "pino";
import type { Cluster, WatchCounts } from "../cluster/cluster";
import type { Fights } from "../fights/sighting";
import type { Store } from "../store/store";
import type { Registry } from "./queue/registry";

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

/** Since the engine started. A write is `deferred` each time that it has to wait and be tried again. */
type WriteCounts = Record<"applied" | "failed" | "deferred", number>;

export interface EngineStats {
  /** Objects that are being planned, or wait for their turn. */
  planning: number;
  watches: WatchCounts;
  writes: WriteCounts;
}
