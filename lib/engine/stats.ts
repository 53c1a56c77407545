import type { WatchCounts } from "../cluster/cluster";

/** Since the engine started. A write is `deferred` each time that it has to wait and be tried again. */
export type WriteCounts = Record<"applied" | "failed" | "deferred", number>;

export interface EngineStats {
  /** Objects that are being planned, or wait for their turn. */
  planning: number;
  watches: WatchCounts;
  writes: WriteCounts;
}
