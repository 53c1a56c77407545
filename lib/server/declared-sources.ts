import type { Logger } from "pino";
import { backOff, pause } from "../async/pause";
import { NO_CONFIG, type Config } from "../config/schema";
import type { Router } from "../engine/routing/router";
import { isApiError } from "../model/error";
import { SOURCE_TYPES } from "../model/source-types";
import { allSources, findSource } from "../store/sources";
import type { Store } from "../store/store";

const FILE = "driftgate.yaml";
const DECLARED = { declaredIn: FILE };
/** Storing a source waits for its plans, which a start must not do for a cluster that hangs. */
const PATIENCE_MS = 3000;
const LONGEST_WAIT_MS = 60_000;

interface Declaring {
  /** Resolves once each of that cluster's sources has been tried. */
  doneOn: (cluster: string) => Promise<void>;
  stop: () => void;
}

/** Makes the stored sources that the file declares equal to those that it declares now. Others are left alone. */
export async function declareSources(
  config: Config,
  { engines, store, log }: { engines: Router; store: Store; log: Logger },
): Promise<Declaring> {
  const stopping = new AbortController();
  const { signal } = stopping;

  /** Goes on in the background after a failure: the leading replica may still run on an older file. */
  async function attempt(source: string, change: () => Promise<unknown>, failures = 0): Promise<void> {
    try {
      if (!signal.aborted) await change();
    } catch (error) {
      if (signal.aborted) return;
      // A parser or a renderer quotes the manifests.
      const quotes = isApiError(error) && error.problem.code === "invalid-manifest";
      const reason = quotes ? "Its manifests could not be loaded. Its page says why." : (error as Error).message;
      log.error({ source, reason }, `A source does not follow ${FILE} yet`);
      void pause(backOff(failures + 4, LONGEST_WAIT_MS), signal).then(() => attempt(source, change, failures + 1));
    }
  }

  async function put({ name, rules, ...settings }: Config["sources"][number]): Promise<void> {
    // The file's own rules are there to quiet drift. At a gate they would admit writes.
    const shared = SOURCE_TYPES[settings.type].rulesAdmitWrites ? [] : config.rules;
    try {
      await engines.put(name, { ...settings, rules: [...shared, ...rules] }, FILE, undefined, DECLARED);
    } catch (error) {
      if (isApiError(error) && error.problem.code !== "unavailable" && (await findSource(store, name)))
        await engines.of(name).sources.suspend(name, `Its new settings in ${FILE} are not in force. ${error.message}`);
      throw error;
    }
  }

  const wanted = config.sources.map((source) => ({ ...source, cluster: engines.choose(source.cluster) }));
  const dropped = (config === NO_CONFIG ? [] : await allSources(store)).filter(
    ({ name, declaredIn }) => declaredIn !== null && !wanted.some((source) => source.name === name),
  );

  async function declareOn(cluster: string): Promise<void> {
    // First, so that a renamed source finds its objects unclaimed.
    for (const { name } of dropped.filter((source) => source.cluster === cluster))
      await attempt(name, () => engines.of(name).sources.delete(name, FILE, DECLARED));
    const puts = wanted
      .filter((source) => source.cluster === cluster)
      .map((source) => attempt(source.name, () => put(source)));
    await Promise.all(puts);
  }

  const clusters = new Set([...wanted, ...dropped].map(({ cluster }) => cluster));
  const work = new Map([...clusters].map((cluster) => [cluster, declareOn(cluster)]));
  await Promise.race([Promise.all(work.values()), pause(PATIENCE_MS, signal)]);
  return { doneOn: (cluster) => work.get(cluster) ?? Promise.resolve(), stop: () => stopping.abort() };
}
