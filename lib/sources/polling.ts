import type { Logger } from "pino";
import { KeyedMutex } from "../async/locks";
import { isApiError } from "../model/error";
import { isFetched } from "../model/source-types";
import { inlineValues, inputsHash, lastCommit } from "../store/loads";
import { findSource, type StoredSource } from "../store/sources";
import type { Store } from "../store/store";
import { withValues } from "./inline-values";
import type { Load, Loaded, Loader } from "./loader";
import { Schedule } from "./schedule";
import { moduleOf } from "./types";

/** What a look at a folder or repository came to. With no load and no error, nothing has changed. */
export interface Finding extends Pick<Loaded, "commit"> {
  /** When the look began. */
  at: number;
  load?: Load;
  error?: string;
}

interface Parts {
  store: Store;
  loader: Loader;
  log: Logger;
  signal: AbortSignal;
  /** Stores a finding in the source's turn, if `stillHolds` then. Says whether the source is now free of error. */
  takeUp(name: string, finding: Finding, stillHolds: () => boolean): Promise<boolean>;
}

/** A look at intervals makes do with an answer that another source got within this part of its interval. */
const TOLERANCE = 0.1;

interface Followed {
  schedule: Schedule;
  /** When someone last had reason to think that it had changed, as a `performance.now()`. */
  stirredAt: number;
  last?: Loaded["last"];
  early?: NodeJS.Timeout;
}

/** Keeps fetched sources current. A slow repository holds up nothing else, not even changes to its source. */
export class Polling {
  readonly #followed = new Map<string, Followed>();
  readonly #mutex = new KeyedMutex();

  constructor(private readonly parts: Parts) {}

  /** Voids any look that is under way, since it went by the old settings. */
  start(source: StoredSource): void {
    const { name } = source;
    const { log, signal } = this.parts;
    this.stop(name);
    if (!isFetched(source) || signal.aborted) return;
    const schedule = new Schedule(
      source.intervalSeconds,
      () => this.#look(name),
      (err) => {
        if (!signal.aborted) log.error({ source: name, err }, "A source could not be checked");
      },
    );
    this.#followed.set(name, { schedule, stirredAt: performance.now() });
    schedule.poke();
  }

  stop(name: string): void {
    this.#followed.get(name)?.schedule.stop();
    this.#followed.delete(name);
  }

  /** Resolves once no look is under way. Abort the signal first. */
  async stopAll(): Promise<void> {
    const names = [...this.#followed.keys()];
    for (const name of names) this.stop(name);
    await Promise.all(names.map((name) => this.#mutex.run(name, () => Promise.resolve())));
  }

  /** Those that read one repository ask it once between them. */
  poke(names: readonly string[]): void {
    for (const followed of this.#stir(names)) followed.schedule.poke();
  }

  look(name: string): Promise<void> {
    this.#stir([name]);
    return this.#look(name);
  }

  #stir(names: readonly string[]): Followed[] {
    const stirred = names.flatMap((name) => this.#followed.get(name) ?? []);
    const now = performance.now();
    for (const followed of stirred) followed.stirredAt = now;
    return stirred;
  }

  #look(name: string): Promise<void> {
    return this.#mutex.run(name, async () => {
      const { store, loader, signal, log } = this.parts;
      const followed = this.#followed.get(name);
      const source = followed && (await findSource(store, name));
      if (!followed || !source || !isFetched(source)) return;

      const at = Date.now();
      let finding: Finding;
      let last: Loaded["last"];
      try {
        const loaded = await loader.load(name, withValues(source, await inlineValues(store, name)), {
          declared: source.declaredIn !== null,
          known: await inputsHash(store, name),
          last: followed.last,
          askedSince: Math.max(followed.stirredAt, performance.now() - source.intervalSeconds * 1000 * TOLERANCE),
          since: await lastCommit(store, name),
          onRead: (folders) => followed.schedule.watch(folders),
        });
        [finding, last] = [{ at, load: loaded.load, commit: loaded.commit }, loaded.last];
      } catch (err) {
        signal.throwIfAborted();
        if (!isApiError(err)) log.error({ source: name, err }, "A source could not be loaded");
        finding = {
          at,
          error: isApiError(err) ? err.message : "The source could not be loaded. The server's log has the cause.",
        };
      }
      const sound = await this.parts.takeUp(name, finding, () => this.#followed.get(name) === followed);
      followed.last = sound ? last : undefined;

      clearTimeout(followed.early);
      const nextAt = sound && (await moduleOf(source).nextLookAt?.(store, name));
      if (nextAt) followed.early = setTimeout(() => followed.schedule.poke(), nextAt - Date.now()).unref();
    });
  }
}
