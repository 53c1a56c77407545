import { setMaxListeners } from "node:events";
import type { ClusterLink } from "../../cluster/cluster";
import { ApiError } from "../../model/error";
import { saveClusterProblem } from "../../store/clusters";
import { Forwarding } from "../../store/db/postgres/forwarding";
import type { Stop, Term } from "../../store/db/postgres/lead";
import type { Store } from "../../store/store";
import { ClusterMemory } from "../cluster-memory";
import { startEngine, type Engine } from "../engine";

/** What every engine is started with, beside its cluster. */
export type HostParts = Omit<Parameters<typeof startEngine>[0], "cluster" | "memory">;

/** What may be asked of an engine from outside. Arguments and results are plain data, since it may be in another replica. */
export type EngineCalls = Omit<Engine, "startWriting" | "stop">;

/** `sources.push(a, b)` is the path `["sources", "push"]` with the arguments `[a, b]`. */
interface Call {
  path: string[];
  args: unknown[];
}

/** Runs one cluster's engine while this replica leads that cluster, and otherwise forwards calls to the one that does. */
export class Host {
  readonly #role: string;
  readonly #forwarding: Forwarding | undefined;
  readonly #stopping = new AbortController();
  #leading: { stop: Stop } | undefined;
  #engine: Engine | undefined;
  #mayWrite = false;

  constructor(
    private readonly link: ClusterLink,
    private readonly parts: HostParts,
  ) {
    const { store } = parts;
    setMaxListeners(0, this.#stopping.signal);
    this.#role = `cluster ${link.name}`;
    this.#forwarding = store.replicas && new Forwarding(store, store.replicas, this.#role);
  }

  async start(): Promise<void> {
    const { store, log } = this.parts;
    this.#leading = await store.lead(this.#role, (fenced, term) => this.#run(fenced, term), log);
  }

  get runsEngine(): boolean {
    return this.#engine !== undefined;
  }

  startWriting(): void {
    this.#mayWrite = true;
    this.#engine?.startWriting();
  }

  /** `signal` ends the wait for another replica's answer. */
  async call(call: Call, signal: AbortSignal = this.#stopping.signal): Promise<unknown> {
    this.#stopping.signal.throwIfAborted();
    if (this.#engine) return perform(this.#engine, call);
    if (this.#forwarding) return this.#forwarding.ask(call, signal);
    throw new ApiError("unavailable", "The server is starting.");
  }

  async stop(): Promise<void> {
    this.#stopping.abort(new ApiError("unavailable", "The server is stopping."));
    await this.#leading?.stop();
  }

  async #run(store: Store, term: Term | undefined): Promise<Stop> {
    const log = this.parts.log.child({ cluster: this.link.name });
    const memory = await ClusterMemory.open(store, log, this.link.name);
    // The store's fence stops a write's intent. This also stops the write of a process that froze just after storing it.
    const cluster = this.link.connect(() => term?.holds() ?? true, memory);
    const report = (): Promise<void> =>
      store.batched((transaction) =>
        saveClusterProblem(transaction, cluster.name, cluster.problem() ?? cluster.staleness()),
      );
    const reportAgain = (): void =>
      void report().catch((err: unknown) => log.error({ err }, "A cluster's state was not stored"));
    cluster.onChange((what) => {
      if (what === "health") reportAgain();
    });

    const engine = await report()
      .then(() => startEngine({ ...this.parts, store, cluster, memory, log }))
      .catch((error: unknown) => {
        cluster.close();
        throw error;
      });
    this.#engine = engine;
    const catchUp = (): void => {
      if (store.health.problem === null) reportAgain();
    };
    store.health.on("change", catchUp);
    if (this.#mayWrite) engine.startWriting();
    const answering = term && this.#forwarding?.answer(term, (call) => perform(engine, call as Call), log);

    return async () => {
      this.#engine = undefined;
      store.health.off("change", catchUp);
      // A leader that steps down finishes its writes. One that has lost the lead sends nothing more.
      if (term && !term.holds()) cluster.close();
      await Promise.all([answering?.(), engine.stop()]).finally(() => cluster.close());
    };
  }
}

/** Looks like an engine, and hands each call to `send`. */
export function standIn(send: (call: Call) => Promise<unknown>): EngineCalls {
  const at = (path: string[]): unknown =>
    new Proxy(() => undefined, {
      // With a `then`, it would be taken for a promise.
      get: (_, key) => (typeof key === "string" && key !== "then" ? at([...path, key]) : undefined),
      apply: (_, __, args: unknown[]) => send({ path, args }),
    });
  return at([]) as EngineCalls;
}

async function perform(engine: EngineCalls, { path, args }: Call): Promise<unknown> {
  const member = (owner: unknown, key: string): unknown => (owner as Record<string, unknown> | undefined)?.[key];
  const owner = path.slice(0, -1).reduce(member, engine);
  const method = member(owner, path.at(-1) ?? "");
  if (typeof method !== "function") throw new Error(`The engine has no method ${path.join(".")}`);
  return (await method.apply(owner, args)) as unknown;
}
