import type { Logger } from "pino";
import { pause } from "../async/pause";
import type { FetchAccess } from "../config/fetch-access";
import type { Stop, Term } from "../store/db/postgres/lead";
import { changeForge, forgeState, keepRepositories, partsOf, pullsOf } from "../store/pull-requests";
import type { Store } from "../store/store";
import { followedIn, isAimedAt, setbackAfter, type Followed } from "./followed";
import { connect } from "./hosts";
import { ForgeError } from "./hosts/client";
import { followLanding } from "./landing";
import { listPulls } from "./list";
import { previewIfDue, type Engines, type Work } from "./preview";
import { publish } from "./publish";

interface Parts {
  store: Store;
  engines: Engines;
  access: FetchAccess;
  log: Logger;
  /** Where links lead. */
  origin: string;
  paceMs?: number;
}

const PACE_MS = 1000;
/** Retries and listings come due without any change in the store. */
const IDLE_PACES = 5;

/** Follows pull requests, on one replica at a time. Gives the function that stops it. */
export async function startFollower(parts: Parts): Promise<Stop> {
  const start = (store: Store, term?: Term): Promise<Stop> => Promise.resolve(follow({ ...parts, store }, term));
  return (await parts.store.lead("pull requests", start, parts.log)).stop;
}

/** Each repository has a job for its host, and one for each cluster, so that nothing slow holds up the rest. */
function follow({ store, engines, access, log, origin, paceMs = PACE_MS }: Parts, term: Term | undefined): Stop {
  const stopping = new AbortController();
  const { signal } = stopping;
  const work = { store, engines, log, signal };
  const jobs = new Map<string, Promise<void>>();
  const report = (err: unknown): void => {
    if (!signal.aborted) log.error({ err }, "Pull requests are held up");
  };
  function run(name: string, job: () => Promise<void>): void {
    if (jobs.has(name)) return;
    const running = job().catch(report);
    jobs.set(
      name,
      running.finally(() => jobs.delete(name)),
    );
  }

  let kept: string | undefined;
  async function pass(): Promise<void> {
    const all = await followedIn(store, access);
    const repositories = [...all.keys()];
    // A credential that is missing for a while must not make it forget which merges it follows.
    if (repositories.length > 0 && kept !== repositories.join())
      await store.transaction((transaction) => keepRepositories(transaction, repositories));
    kept = repositories.join();
    for (const [repository, followed] of all) {
      run(repository, () => talk(followed));
      for (const cluster of new Set(followed.sources.map((source) => source.cluster)))
        run(`${repository} ${cluster}`, () => plan(work, followed, cluster));
    }
  }

  async function talk({ address, sources }: Followed): Promise<void> {
    const { repository } = address;
    const { setback, listedAt = 0, pokes, answered } = await forgeState(store, repository);
    const isPoked = pokes !== answered;
    if (setback && setback.retryAt > Date.now() && (setback.isRateLimit || !isPoked)) return;
    const forge = connect(address, signal, () => term?.holds() ?? true);
    const intervalMs = 1000 * Math.min(...sources.map(({ intervalSeconds }) => intervalSeconds));
    try {
      if (isPoked || setback || listedAt + intervalMs <= Date.now()) await listPulls(store, forge, repository);
      const { defaultBranch } = await forgeState(store, repository);
      for (const { number } of (await pullsOf(store, repository)).filter(({ isOver }) => !isOver))
        await publish({ store, forge, sources, defaultBranch, origin }, { repository, number });
    } catch (error) {
      if (!(error instanceof ForgeError)) throw error;
      const { message, notBefore } = error;
      const next = setbackAfter(setback, message);
      const held = { ...next, retryAt: Math.max(notBefore ?? 0, next.retryAt), isRateLimit: notBefore !== undefined };
      log.warn({ repository, reason: message }, "Pull requests are behind");
      await store.transaction((transaction) =>
        changeForge(transaction, repository, { setback: held, answered: pokes }),
      );
    }
  }

  async function loop(): Promise<void> {
    let [version, idle] = [-1, 0];
    while (!signal.aborted) {
      if (version !== store.changes.version || ++idle >= IDLE_PACES) {
        [version, idle] = [store.changes.version, 0];
        await pass().catch(report);
      }
      await pause(paceMs, signal);
    }
  }
  const looping = loop();
  return async () => {
    stopping.abort();
    await looping;
    await Promise.all(jobs.values());
  };
}

async function plan(work: Work, { address: { repository }, sources }: Followed, cluster: string): Promise<void> {
  const { store, log, signal } = work;
  const { defaultBranch } = await forgeState(store, repository);
  for (const pull of await pullsOf(store, repository)) {
    if (pull.state === "closed" || pull.isOver) continue;
    const key = { repository, number: pull.number };
    const parts = await partsOf(store, key);
    for (const source of sources) {
      if (source.cluster !== cluster || !isAimedAt(pull, source, defaultBranch)) continue;
      signal.throwIfAborted();
      const part = parts.get(source.name) ?? {};
      const step = pull.state === "open" ? previewIfDue : followLanding;
      await step(work, key, pull, source, part).catch((err: unknown) => {
        signal.throwIfAborted();
        log.error({ source: source.name, number: pull.number, err }, "A pull request is held up");
      });
    }
  }
}
