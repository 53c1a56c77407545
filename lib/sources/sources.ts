import type { Logger } from "pino";
import { KeyedMutex } from "../async/locks";
import type { Cluster } from "../cluster/cluster";
import type { Manifest } from "../manifest/parse";
import { ApiError } from "../model/error";
import type { Reach } from "../model/may";
import type {
  DiscoveredSettings,
  PushResult,
  Source,
  SourceRules,
  SourceSettings,
  StatedCommit,
} from "../model/records";
import { isFetched, isPushed } from "../model/source-types";
import { withdrawAbandoned } from "../review/follow-plan";
import { revokeShares } from "../review/shares";
import type { Actor } from "../store/audit";
import { objectHeads } from "../store/desired";
import { countVerdicts } from "../store/facets";
import { appendSourceHistory } from "../store/history";
import { inputsHash, saveInputsHash, saveLastCommit } from "../store/loads";
import { isMidway } from "../store/progress";
import { closeRevision, flagsOf } from "../store/revisions";
import { findSource, getSource, removeSource, saveSource, type StoredSource } from "../store/sources";
import type { Store } from "../store/store";
import { addEdit, narrowEdit } from "../store/submissions";
import { checkAuthority, checkSettings } from "./checks";
import { checkEdition } from "./edition";
import { renewTrace, unmasked } from "./inline-values";
import { Loader, naming, type Load } from "./loader";
import { Merges } from "./merge/merges";
import { Polling, type Finding } from "./polling";
import { checkReach } from "./reach";
import type { Fetcher } from "./remotes/fetcher";
import { Reviser, type Follower } from "./reviser";
import { loadRollback, STILL_ROLLED_BACK, withoutNames } from "./rollback";
import { editable, endRules, recordRules, type Ending, type RuleLists } from "./rules";
import { prepareSettings } from "./settings";
import { Trials, type TrialLoad } from "./trials";
import { moduleOf } from "./types";
import { DISCOVERY, prepareDiscovered } from "./types/discovered";
import { pushed } from "./types/push";

interface SourcesParts {
  store: Store;
  cluster: Cluster;
  follower: Follower;
  fetcher: Fetcher;
  log: Logger;
  /** Aborts when the engine stops. */
  signal: AbortSignal;
}

/** Only a caller that acts for the configuration file gives `declaredIn`, its path. */
interface Authority {
  declaredIn?: string | null;
}

/** Changes to sources. Those to one source take turns, and one that fails changes nothing. */
export class Sources {
  readonly merges: Merges;
  readonly #mutex = new KeyedMutex();

  readonly #reviser: Reviser;
  readonly #loader: Loader;
  readonly #polling: Polling;
  readonly #trials: Trials;
  private readonly store: Store;
  private readonly cluster: Cluster;
  private readonly follower: Follower;

  constructor({ store, cluster, follower, fetcher, log, signal }: SourcesParts) {
    [this.store, this.cluster, this.follower] = [store, cluster, follower];
    this.#reviser = new Reviser(store, cluster);
    this.#loader = new Loader(store, cluster, fetcher, signal);
    this.merges = new Merges(store, this.#loader, fetcher, signal);
    this.#trials = new Trials(this.#loader);
    this.#polling = new Polling({
      store,
      log,
      signal,
      loader: this.#loader,
      takeUp: (...finding) => this.#takeUp(...finding),
    });
  }

  /** Keeps a stored source's folder or repository under watch, until `stop`. */
  resume(source: StoredSource): void {
    this.#polling.start(source);
  }

  stop(): Promise<void> {
    return this.#polling.stopAll();
  }

  /** Looks at the sources' folders or repositories soon, without waiting for them. */
  poke(names: string[]): Promise<void> {
    this.#polling.poke(names);
    return Promise.resolve();
  }

  /** What these settings would load. Nothing is stored. */
  async trial(name: string, given: SourceSettings): Promise<TrialLoad> {
    checkSettings(given, this.cluster.name);
    const settings = await unmasked(this.store, name, given);
    if (!isFetched(settings)) throw new ApiError("invalid-request", `A ${settings.type} source has nothing to load.`);
    return this.#trials.load(name, settings);
  }

  stepsOfTrial(name: string): Promise<string[]> {
    return Promise.resolve(this.#trials.stepsOf(name));
  }

  /**
   * With `manifests` it is also a push, and the two succeed or fail together. So it is with the first load from a new
   * folder or repository, unless the source is declared and keeps its target: that one is loaded afterwards.
   */
  put(
    name: string,
    given: SourceSettings,
    by: Actor,
    manifests?: readonly Manifest[],
    { declaredIn = null, edition }: Authority & { edition?: string } = {},
  ): Promise<Source> {
    return this.#mutex.run(name, async () => {
      await checkEdition(this.store, name, edition);
      const parts = { store: this.store, cluster: this.cluster, loader: this.#loader, reviser: this.#reviser };
      const { source, draft, save } = await prepareSettings(parts, { name, given, by, manifests, declaredIn });
      let editId: string | null = null;
      await this.follower.followAfter(source, draft, async () => {
        editId = await this.store.transaction(save);
        this.#polling.start(source);
      });
      await this.#narrow(editId);
      return getSource(this.store, name);
    });
  }

  /** Makes or updates a source for what discovery has found. Without `load`, it keeps its revision. */
  putDiscovered(name: string, settings: DiscoveredSettings, load?: Load): Promise<void> {
    return this.#mutex.run(name, async () => {
      const parts = { store: this.store, reviser: this.#reviser, cluster: this.cluster.name };
      const prepared = await prepareDiscovered(parts, name, settings, load);
      if (prepared)
        await this.follower.followAfter(prepared.source, prepared.draft, () => this.store.transaction(prepared.save));
    });
  }

  deleteDiscovered(name: string): Promise<void> {
    return this.delete(name, DISCOVERY, { declaredIn: DISCOVERY });
  }

  async #narrow(editId: string | null): Promise<void> {
    if (editId !== null) await this.store.transaction((transaction) => narrowEdit(transaction, editId));
  }

  /** Shows why the source's settings are out of date. It loads nothing more by them, until the next `put`. */
  suspend(name: string, lastError: string): Promise<void> {
    return this.#mutex.run(name, async () => {
      this.#polling.stop(name);
      const source = await findSource(this.store, name);
      if (source) await this.store.transaction((transaction) => saveSource(transaction, { ...source, lastError }));
    });
  }

  /** `change` is given the rules as they are in its turn, and may refuse by throwing. */
  changeRules(name: string, by: Actor, change: (lists: RuleLists) => RuleLists): Promise<SourceRules> {
    return this.#mutex.run(name, async () => {
      const before = await getSource(this.store, name);
      const source = { ...before, ...change(before) };
      if (source.rules.length < before.rules.length) checkAuthority(before, null);
      const editId = await this.store.transaction(async (transaction) => {
        await saveSource(transaction, source);
        return (await recordRules(transaction, before, source, by)) ? addEdit(transaction, name, by) : null;
      });
      await this.follower.follow(name);
      await this.#narrow(editId);
      return editable(source);
    });
  }

  /** Takes away keep rules whose time is over. Nobody did it, so no plan is put down to them. */
  endRules(name: string, ending: Ending): Promise<void> {
    return this.#mutex.run(name, async () => {
      if (await this.store.transaction((transaction) => endRules(transaction, name, ending)))
        await this.follower.follow(name);
    });
  }

  /** Leaves the cluster alone. */
  delete(name: string, by: Actor, { declaredIn = null }: Authority = {}): Promise<void> {
    return this.#mutex.run(name, async () => {
      await this.store.transaction(async (transaction) => {
        const source = await getSource(transaction, name);
        checkAuthority(source, declaredIn);
        await closeRevision(transaction, source);
        await revokeShares(transaction, by, { source: name });
        await recordRules(transaction, source, { ...source, rules: [], keptRules: [] }, by);
        await appendSourceHistory(
          transaction,
          { source: name, summary: "The source was deleted" },
          { type: "source-deleted", by },
        );
        const heads = await objectHeads(transaction, name);
        await removeSource(transaction, name);
        await withdrawAbandoned(
          transaction,
          heads.map(({ id }) => id),
        );
      });
      this.#polling.stop(name);
      await this.follower.follow(name);
    });
  }

  /** Replaces the source's whole desired state, and answers once every object is planned. */
  push(
    name: string,
    manifests: readonly Manifest[],
    by: Actor,
    reach: Reach | null = null,
    commit?: StatedCommit,
  ): Promise<Omit<PushResult, "url">> {
    return this.#mutex.run(name, async () => {
      const source = await getSource(this.store, name);
      if (!isPushed(source))
        throw new ApiError(
          "invalid-request",
          `${name} is a ${source.type} source, so manifests cannot be pushed to it.`,
        );
      if (reach) await checkReach(this.cluster, this.store, source, manifests, reach);
      const result = await this.#submit(source, pushed(manifests, by, commit));
      const isHeld = source.rolledBackTo !== undefined && result.revisionId === source.revisionId;
      return isHeld ? { ...result, flags: [STILL_ROLLED_BACK] } : result;
    });
  }

  /** Makes a revision of an earlier one's manifests, which holds until the source's own objects change. */
  rollBack(name: string, to: string, by: Actor, reach: Reach | null = null): Promise<Omit<PushResult, "url">> {
    return this.#mutex.run(name, async () => {
      const source = await getSource(this.store, name);
      const load = await loadRollback(this.store, source, to, by);
      if (reach) await checkReach(this.cluster, this.store, source, load.manifests, reach).catch(withoutNames);
      return this.#submit(source, load);
    });
  }

  async #submit(source: StoredSource, load: Load): Promise<Omit<PushResult, "url">> {
    const { name } = source;
    const { revisionId, draft } = await this.#reviser.revise(source, load);
    await this.follower.followAfter(source, draft, async () => draft && this.store.transaction(draft.save));
    return { revisionId, counts: await countVerdicts(this.store, name), flags: await flagsOf(this.store, name) };
  }

  async refresh(name: string): Promise<Source> {
    await this.#polling.look(name);
    return this.#mutex
      .run(name, async () => {
        await getSource(this.store, name);
        await this.follower.reread(name);
      })
      .then(() =>
        // A second turn, so that the answer follows any `placeAgain` that the rereading asked for.
        this.#mutex.run(name, () => getSource(this.store, name)),
      );
  }

  /** For when a kind turns out to have another scope than the one that its objects were placed by. */
  placeAgain(name: string): Promise<void> {
    return this.#mutex.run(name, async () => {
      const source = await findSource(this.store, name);
      if (!source) return;
      try {
        await this.store.transaction(await this.#reviser.placeHeld(source));
      } catch (error) {
        if (!(error instanceof ApiError)) throw error;
        await this.store.transaction((transaction) => saveSource(transaction, { ...source, lastError: error.message }));
      }
      await this.follower.follow(name);
    });
  }

  /** A load that fails, at any step, leaves the last good revision in place. */
  #takeUp(name: string, { at, load, commit, error }: Finding, stillHolds: () => boolean): Promise<boolean> {
    return this.#mutex.run(name, async () => {
      const before = stillHolds() ? await findSource(this.store, name) : undefined;
      if (before && before.cluster !== this.cluster.name) this.#polling.stop(name);
      if (before?.cluster !== this.cluster.name) return false;
      const source = { ...before, checkedAt: new Date().toISOString(), lastError: error ?? null };
      // A chart may render otherwise once its revision is half written, and a new revision would run the hooks again.
      const isEcho =
        load?.inputsHash === (await inputsHash(this.store, name)) && (await isMidway(this.store, before.revisionId));
      if (isEcho) return false;
      const revision = await (load &&
        this.#reviser.revise(source, load).catch((refusal: unknown) => {
          if (!(refusal instanceof ApiError) || refusal.problem.code === "unavailable") throw refusal;
          source.lastError = naming(load.origin.type === "git" ? load.origin.commit : undefined, refusal.message);
        }));
      const draft = revision?.draft;
      const save = (): Promise<void> =>
        this.store.transaction(async (transaction) => {
          const isSound = source.lastError === null;
          const isNew = load !== undefined && load.inputsHash !== (await inputsHash(transaction, name));
          await (draft ? draft.save(transaction) : saveSource(transaction, source));
          await revision?.amend?.(transaction);
          if (load && revision) await saveInputsHash(transaction, name, load.inputsHash);
          if (load?.trace) await renewTrace(transaction, name, load.trace);
          if (commit !== undefined && isSound) await saveLastCommit(transaction, name, commit);
          const same = isSound && before.lastError === null && !isNew;
          await moduleOf(source).noteLook?.(transaction, name, { at, revised: Boolean(draft), same });
        });
      await (draft || revision?.amend ? this.follower.followAfter(source, draft, save) : save());
      return source.lastError === null;
    });
  }
}
