import type { Logger } from "pino";
import { Semaphore } from "../async/locks";
import { backOff, pause } from "../async/pause";
import type { Cluster } from "../cluster/cluster";
import type { ObjectRef } from "../manifest/identity";
import type { DiscoveredSettings, DiscoverSettings, SourceState } from "../model/records";
import { isDiscovered } from "../model/source-types";
import type { Rule } from "../rules/rule";
import type { Sources } from "../sources/sources";
import { allSources } from "../store/sources";
import type { Store } from "../store/store";
import { Finder, hidesRecords, type Findings, type Holdings } from "./finder";
import { emptyLoadOf, keyOfUnit, loadOf, nameFor, refsToCompare, settingsOf, tracking, type Group } from "./group";
import { hides, Inventory, type Gap } from "./inventory";
import { isAtWork, releasesAmong } from "./releases";
import type { Trace } from "./trace";

export interface Discovering extends DiscoverSettings {
  /** For every discovered source. */
  rules: Rule[];
  /** Whether the server has other clusters, so that a source's name has to say which. */
  hasNeighbours: boolean;
}

interface Parts {
  store: Store;
  cluster: Cluster;
  sources: Pick<Sources, "putDiscovered" | "deleteDiscovered">;
  holdings: Holdings & { refsIn(source: string): ObjectRef[] };
  log: Logger;
  signal: AbortSignal;
}

type Stored = DiscoveredSettings & SourceState;

/** Changes within this time make one revision. */
const GATHER_MS = 200;
/** A field manager's time is in whole seconds. Values that are read sooner could be overtaken under the same time. */
const WHOLE_SECOND_MS = 1100;
/** However busy a deployer is, its source is not kept waiting longer. */
const PATIENCE_MS = 10_000;
const RETRY_FORBIDDEN_MS = 300_000;
const CONCURRENT_SOURCES = 8;

/** Keeps a discovered source for each thing that was deployed. Without settings, it only clears such sources away. */
export class Keeper {
  /** By group, the signature of what its source holds. */
  readonly #taken = new Map<string, string>();
  readonly #waitingSince = new Map<string, number>();
  readonly #readableAt = new WeakMap<Trace, number>();
  readonly #slots = new Semaphore(CONCURRENT_SOURCES);
  #isDue = true;
  #areKindsDue = true;
  #waking = new AbortController();
  #gaps = "";

  constructor(
    private readonly parts: Parts,
    private readonly settings: Discovering | undefined,
  ) {}

  /** Something has changed that may move objects between sources. */
  poke(what?: "kinds"): void {
    this.#isDue = true;
    this.#areKindsDue ||= what === "kinds";
    this.#waking.abort();
  }

  /** Resolves once the signal has ended it. Never rejects. */
  async run(): Promise<void> {
    const { cluster, holdings, log, signal } = this.parts;
    const { settings } = this;
    const inventory = new Inventory(cluster, settings ?? {}, (note) => {
      const { trace } = note ?? {};
      if (trace) this.#readableAt.set(trace, Date.now() + (trace.lastApplied ? GATHER_MS : WHOLE_SECOND_MS));
      this.poke();
    });
    const finder = new Finder(cluster, inventory, holdings);
    const stopped = (): boolean => signal.aborted;
    signal.addEventListener("abort", () => {
      inventory.stop();
      this.poke();
    });

    for (let [failures, retriedAt] = [0, Date.now()]; !stopped();) {
      try {
        const retryForbidden = Date.now() - retriedAt >= RETRY_FORBIDDEN_MS;
        if (retryForbidden) retriedAt = Date.now();
        if (settings && (this.#areKindsDue || retryForbidden)) {
          this.#areKindsDue = false;
          await inventory.take({ retryForbidden });
        }
        this.#isDue = false;
        await this.#follow(await finder.find(), inventory);
        if (!settings) return;
        failures = 0;
      } catch (err) {
        if (!stopped()) log[failures === 0 ? "warn" : "debug"]({ err }, "Discovery is behind the cluster");
        this.poke("kinds");
        await pause(backOff(failures++ + 2, 30_000), signal);
      }
      this.#waking = new AbortController();
      if (!this.#isDue && !stopped()) await pause(RETRY_FORBIDDEN_MS, this.#waking.signal);
      await pause(GATHER_MS, signal);
    }
  }

  async #follow({ groups, gaps }: Findings, inventory: Inventory): Promise<void> {
    const { store, cluster } = this.parts;
    this.#report(gaps);
    const all = await allSources(store);
    const names = new Set(all.map(({ name }) => name));
    const own = all.filter(isDiscovered).filter((source) => source.cluster === cluster.name);
    const stored = new Map(own.map((source) => [keyOfUnit(source.unit), source]));
    const outages = gaps.filter(({ cause }) => cause !== "forbidden");

    const due = groups.filter((group) => {
      const source = stored.get(group.key);
      if (source && this.#taken.get(group.key) === group.signature) return false;
      return !(source && this.#isUnseen(source, outages)) && group.unread !== "failed" && !this.#mustWait(group);
    });
    const failures: unknown[] = groups.flatMap(({ unread, warnings }) =>
      unread === "failed" ? [new Error(warnings.join(" "))] : [],
    );
    const inTurn = async (job: () => Promise<void>): Promise<void> => {
      await this.#slots.acquire();
      await job()
        .catch((error: unknown) => failures.push(error))
        .finally(() => this.#slots.release());
    };
    const take = (group: Group): Promise<void> => {
      const before = stored.get(group.key);
      const place = this.settings?.hasNeighbours ? cluster.name : null;
      const name = before?.name ?? nameFor(group, place, (each) => names.has(each));
      names.add(name);
      return inTurn(() => this.#take(name, group, before));
    };
    await tracking(cluster, due.flatMap(refsToCompare), () => Promise.all(due.map(take)));

    for (const { key } of groups) stored.delete(key);
    const gone = [...stored.values()].filter((source) => !this.#isUnseen(source, outages));
    await Promise.all(gone.map((source) => inTurn(() => this.#retire(source, inventory))));
    if (failures.length > 0) throw failures[0];
  }

  async #take(name: string, group: Group, before: Stored | undefined): Promise<void> {
    const { cluster, holdings } = this.parts;
    const { mode = "observe", rules = [] } = this.settings ?? {};
    const { records, key } = group;
    const isUnderWay = records !== undefined && isAtWork(records);
    if (isUnderWay && before?.records && before.revisionId !== null) {
      // The source keeps its revision and its stamp, so whatever differs meanwhile waits for Helm to finish.
      const { evidence, records: known } = before;
      const settings = { ...settingsOf(group, undefined, { mode, rules }), evidence };
      await this.#sources.putDiscovered(name, { ...settings, records: { ...known, latest: records.latest } });
    } else {
      const isNotYetThere = isUnderWay && records.current.status !== "deployed";
      const load = isNotYetThere ? undefined : await loadOf(cluster, group, (it) => holdings.heldAt(it)?.manifest);
      await this.#sources.putDiscovered(name, settingsOf(group, load, { mode, rules }), load);
    }
    this.#taken.set(key, group.signature);
  }

  /** Its last revision is empty. It stays for as long as it has rules that people added, in case its objects return. */
  async #retire(source: Stored, inventory: Inventory): Promise<void> {
    const { holdings } = this.parts;
    const { name, unit, records, keptRules } = source;
    this.#taken.delete(keyOfUnit(unit));
    if (holdings.refsIn(name).length > 0) {
      const installed = releasesAmong(inventory.notes().flatMap(({ record }) => record ?? []));
      const isSeen =
        this.settings &&
        inventory.covers(unit.namespace ?? null) &&
        !hidesRecords(inventory.gaps(), unit.namespace ?? "");
      const isUninstalled =
        records && isSeen && !installed.some((release) => keyOfUnit(release.unit) === keyOfUnit(unit));
      const settings = { ...source, records: undefined, warnings: [] };
      await this.#sources.putDiscovered(name, settings, emptyLoadOf(source, isUninstalled ? "uninstall" : "remove"));
    }
    if (keptRules.length === 0) await this.#sources.deleteDiscovered(name);
  }

  /** An engine that has stopped stores nothing more. */
  get #sources(): Parts["sources"] {
    this.parts.signal.throwIfAborted();
    return this.parts.sources;
  }

  /** What could not be listed must not pass for deleted. */
  #isUnseen({ name, unit, records }: Stored, outages: Gap[]): boolean {
    if (outages.length === 0) return false;
    if (records) return hidesRecords(outages, unit.namespace ?? "", records.kind);
    return this.parts.holdings.refsIn(name).some((ref) => outages.some((gap) => hides(gap, ref)));
  }

  /** Whether its deployer may be in the middle of applying it. */
  #mustWait({ key, traces }: Group): boolean {
    const now = Date.now();
    const since = this.#waitingSince.get(key) ?? now;
    const mustWait = now - since < PATIENCE_MS && traces.some((trace) => (this.#readableAt.get(trace) ?? 0) > now);
    if (mustWait) this.#waitingSince.set(key, since);
    else this.#waitingSince.delete(key);
    this.#isDue ||= mustWait;
    return mustWait;
  }

  #report(gaps: Gap[]): void {
    const kinds = [...new Set(gaps.map(({ kind }) => kind))].sort();
    if (kinds.length > 0 && kinds.join() !== this.#gaps)
      this.parts.log.warn({ kinds }, "Discovery cannot list these kinds everywhere");
    this.#gaps = kinds.join();
  }
}
