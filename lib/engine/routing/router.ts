import { once } from "node:events";
import type { Logger } from "pino";
import { absentCluster } from "../../cluster/absent";
import type { ClusterLink } from "../../cluster/cluster";
import { ApiError } from "../../model/error";
import type { Health, Overview, Source, SourceSettings } from "../../model/records";
import type { Plan } from "../../plan/types";
import type { Actor } from "../../store/audit";
import { clusterProblems, clustersInUse } from "../../store/clusters";
import { findSource, getSource } from "../../store/sources";
import type { Store } from "../../store/store";
import { listOf } from "../../text/wording";
import { Host, standIn, type EngineCalls, type HostParts } from "./host";

type PutRest = Parameters<EngineCalls["sources"]["put"]> extends [string, unknown, ...infer Rest] ? Rest : never;

/** How long a page waits for what only an engine knows. */
const PATIENCE_MS = 2_000;

/** Sends each call to the engine of the cluster that it is about. Engines share nothing but the store. */
export class Router {
  readonly #hosts = new Map<string, Host>();
  readonly #store: Store;
  readonly #log: Logger;

  /** Configured clusters, in the order given. */
  readonly names: string[];

  constructor(
    private readonly links: ClusterLink[],
    private readonly parts: HostParts,
  ) {
    this.#store = parts.store;
    this.#log = parts.log;
    this.names = links.map(({ name }) => name);
  }

  /** Waits for no cluster. */
  async start(): Promise<void> {
    const absent = (await clustersInUse(this.#store)).filter((name) => !this.names.includes(name));
    for (const cluster of absent) this.#log.warn({ cluster }, "Sources are bound to a cluster that is not configured");
    for (const link of [...this.links, ...absent.map(absentCluster)]) {
      const host = new Host(link, this.parts);
      this.#hosts.set(link.name, host);
      await host.start();
    }
  }

  /** A cluster's engine writes nothing until `after` has settled for it. */
  startWriting(after: (cluster: string) => Promise<void>): void {
    for (const [name, host] of this.#hosts) void after(name).then(() => host.startWriting());
  }

  async stop(): Promise<void> {
    await Promise.all([...this.#hosts.values()].map((host) => host.stop()));
  }

  /** The engine of a configured cluster, which need not be named if it is the only one. */
  on(cluster: string | undefined): EngineCalls {
    return standIn(async (call) => this.#host(this.choose(cluster)).call(call));
  }

  /** Undefined unless the cluster's engine runs in this replica. */
  here(cluster: string): EngineCalls | undefined {
    return this.#hosts.get(cluster)?.runsEngine ? this.#engine(cluster) : undefined;
  }

  /** The engine of a stored source's cluster. */
  of(source: string): EngineCalls {
    return standIn(async (call) => {
      const { cluster } = (await findSource(this.#store, source)) ?? (await getSource(this.#store, source));
      return this.#host(cluster).call(call);
    });
  }

  choose(cluster: string | undefined): string {
    const [only] = this.names.length === 1 ? this.names : [];
    const name = cluster ?? only;
    if (name !== undefined && this.names.includes(name)) return name;
    const fault = name === undefined ? "Say which `cluster`" : `There is no cluster named ${JSON.stringify(name)}`;
    const known = listOf(this.names.map((each) => JSON.stringify(each)));
    throw new ApiError("invalid-request", `${fault}. This server has ${known}.`);
  }

  /** A source stays on its cluster unless the settings name another. The new engine then takes it from the old. */
  async put(name: string, settings: SourceSettings, ...rest: PutRest): Promise<Source> {
    const before = (await findSource(this.#store, name))?.cluster;
    const cluster = this.choose(settings.cluster ?? before);
    try {
      return await this.on(cluster).sources.put(name, settings, ...rest);
    } finally {
      // A call can fail after the move was stored.
      const moved =
        before !== undefined && before !== cluster && (await findSource(this.#store, name))?.cluster !== before;
      if (moved && this.#hosts.has(before)) await this.#engine(before).letGo(name);
    }
  }

  /** By object id. Health is an extra, so a page goes without it rather than wait for an engine. */
  async healthOf(objects: readonly { id: string; cluster: string }[]): Promise<Map<string, Health>> {
    const answers = [...this.#hosts].map(async ([name, host]) => {
      const ids = objects.filter(({ cluster }) => cluster === name).map(({ id }) => id);
      if (ids.length === 0) return [];
      const patience = AbortSignal.timeout(PATIENCE_MS);
      return standIn((call) => host.call(call, patience))
        .healthOf(ids)
        .catch((err: unknown) => {
          this.#log.warn({ cluster: name, err }, "The health of objects could not be had");
          return [];
        });
    });
    return new Map((await Promise.all(answers)).flat());
  }

  /** Null if the engine does not answer in time, as while it cannot read its cluster. */
  async planInFull({ id, cluster }: { id: string; cluster: string }): Promise<Plan | null> {
    const patience = AbortSignal.timeout(PATIENCE_MS);
    const asked = standIn(async (call) => this.#host(cluster).call(call, patience))
      .planInFull(id)
      .catch((err: unknown) => {
        this.#log.warn({ cluster, err }, "The fields of an object that is in sync could not be had");
        return null;
      });
    return Promise.race([asked, once(patience, "abort").then(() => null)]);
  }

  /** The configured clusters, and any other that a source is still bound to. */
  async clusters(): Promise<Overview["clusters"]> {
    const problems = await clusterProblems(this.#store);
    const names = new Set([...this.names, ...(await clustersInUse(this.#store))]);
    return [...names].map((name) => {
      const { problem = null, unconfirmed = null } = problems.get(name) ?? {};
      if (unconfirmed === null || !this.names.includes(name)) return { name, problem };
      const all = problem === null || problem === unconfirmed ? unconfirmed : `${problem} ${unconfirmed}`;
      return { name, problem: all, unconfirmed: true };
    });
  }

  async confirm(cluster: string, by: Actor): Promise<void> {
    if (!this.names.includes(cluster))
      throw new ApiError("not-found", `There is no cluster named ${JSON.stringify(cluster)}.`);
    await this.#engine(cluster).confirmCluster(by);
  }

  #engine(cluster: string): EngineCalls {
    return standIn(async (call) => this.#host(cluster).call(call));
  }

  #host(cluster: string): Host {
    const host = this.#hosts.get(cluster);
    if (host) return host;
    throw new ApiError("unavailable", `This replica's configuration has no cluster ${JSON.stringify(cluster)}.`);
  }
}
