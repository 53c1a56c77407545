import type { Logger } from "pino";
import { ApiError } from "../api/error";
import type { Cluster } from "../cluster/cluster";
import { Sources } from "../sources/sources";
import { allSources } from "../store/sources";
import type { Store } from "../store/store";
import { Planner } from "./planner";
import { Registry } from "./registry";
import { Writer } from "./writer";

export interface Engine {
  readonly sources: Pick<Sources, "put" | "delete" | "push" | "refresh">;
  /** Waits for writes in flight. The cluster and the store stay open. */
  stop(): Promise<void>;
}

/** Resolves once stored work is loaded. Plans then catch up by themselves, so a cluster that is down delays nothing. */
export async function startEngine({
  store,
  cluster,
  log,
}: {
  store: Store;
  cluster: Cluster;
  log: Logger;
}): Promise<Engine> {
  let stopped = false;
  const misplaced = new Set<string>();

  const registry = new Registry(store, cluster, (id) => void planner.queue(id));
  const context = { store, cluster, registry, log };
  const planner: Planner = new Planner(context, { replanned: (id) => writer.nudge(id), misplaced: placeAgain });
  const writer = new Writer(context, planner);
  const sources = new Sources(store, cluster, {
    follow: async (name) => settle(await registry.load(name)),
    async reread(name) {
      await cluster.reloadCatalog();
      const entries = registry.inSource(name);
      await cluster.reread(
        entries.flatMap(({ wanted, watch }) => (watch ? [{ ...wanted.ref, apiVersion: watch.apiVersion }] : [])),
      );
      planner.distrust(entries);
      await settle(entries.map(({ id }) => id));
    },
  });

  async function settle(ids: Iterable<string>): Promise<void> {
    await planner.settle(ids);
    if (stopped) throw new ApiError("unavailable", "The server is stopping. Planning carries on when it starts again.");
  }

  function placeAgain(source: string): void {
    if (misplaced.has(source)) return;
    misplaced.add(source);
    sources
      .placeAgain(source)
      .catch((error: unknown) => {
        if (!stopped) log.error({ source, err: error }, "A source's objects could not be placed again");
      })
      .finally(() => misplaced.delete(source));
  }

  function queueAll(): void {
    for (const { id } of registry.all()) void planner.queue(id);
  }

  // Every source is loaded before any is planned, or a second claim could pass for the first.
  for (const { name } of await allSources(store)) await registry.load(name);
  queueAll();
  cluster.onChange((what) => {
    if (stopped) return;
    if (what === "health") store.changes.publish(["clusters"]);
    if (what === "health" && cluster.problem() === null) planner.retryNow();
    queueAll();
  });
  const writing = writer.run();

  return {
    sources,
    async stop() {
      stopped = true;
      planner.stop();
      await Promise.all([writer.stop(), writing]);
      for (const entry of registry.all()) registry.remove(entry);
    },
  };
}
