import type { ClusterLink } from "../cluster/cluster";
import { ApiError } from "../api/error";
import { saveClusterProblem } from "../store/clusters";
import { perform, type Call } from "./calls";
import { startEngine, type Engine } from "./engine";

/** What every engine is started with, beside its cluster. */
export type HostParts = Omit<Parameters<typeof startEngine>[0], "cluster">;

/** Runs one cluster's engine. */
export class Host {
  #running: { engine: Engine; stop(): Promise<void> } | undefined;

  constructor(
    private readonly link: ClusterLink,
    private readonly parts: HostParts,
  ) {}

  async start(): Promise<void> {
    const { store } = this.parts;
    const log = this.parts.log.child({ cluster: this.link.name });
    const cluster = this.link.connect();
    const report = (): Promise<void> =>
      store.batched((transaction) => saveClusterProblem(transaction, cluster.name, cluster.problem()));
    cluster.onChange((what) => {
      if (what === "health") report().catch((err: unknown) => log.error({ err }, "A cluster's state was not stored"));
    });
    try {
      await report();
      const engine = await startEngine({ ...this.parts, cluster, log });
      this.#running = { engine, stop: () => engine.stop().finally(() => cluster.close()) };
    } catch (error) {
      cluster.close();
      throw error;
    }
  }

  startWriting(): void {
    this.#running?.engine.startWriting();
  }

  async call(call: Call): Promise<unknown> {
    if (!this.#running) throw new ApiError("unavailable", "The server is starting.");
    return perform(this.#running.engine, call);
  }

  async stop(): Promise<void> {
    await this.#running?.stop();
  }
}
