import type { PushResult, Source, SourceRules, SourceSettings } from "../api/contract";
import { ApiError } from "../api/error";
import type { Cluster } from "../cluster/cluster";
import { describeRef, type KubeObject, type ObjectRef } from "../manifest/identity";
import { canonicalJson } from "../manifest/json-text";
import type { Manifest } from "../manifest/parse";
import { plural } from "../plan/wording";
import { withdrawAbandoned } from "../review/follow-plan";
import { revokeSourceShares } from "../review/shares";
import { countVerdicts } from "../store/counts";
import { loadObjects, newObject, objectHeads, objectIdOf, saveObjects } from "../store/desired";
import type { Desired, NewObject, ObjectHead } from "../store/desired";
import { appendSourceHistory } from "../store/history";
import { nextId } from "../store/ids";
import { flagsOf } from "../store/revision-flags";
import { carryOver } from "../store/revision-members";
import { addRevision, closeRevision, revisionHash } from "../store/revisions";
import { findSource, getSource, moveSource, removeSource, saveSource } from "../store/sources";
import type { StoredSource } from "../store/sources";
import type { Store, Transaction } from "../store/store";
import { checkManifests, checkSettings } from "./checks";
import { followSettings } from "./follow-settings";
import { giveWay } from "./give-way";
import { placedAt, placer } from "./placement";
import { editable, recordRules, unsigned, type RuleLists } from "./rules";
import { recordSettings } from "./settings";
import { Turns } from "./turns";

/** Both calls resolve once the stored plans of the source's objects are current. */
export interface Follower {
  /** Takes up what the store now holds for a source. */
  follow(source: string): Promise<void>;
  /** Trusts nothing that it remembers of the cluster. */
  reread(source: string): Promise<void>;
}

type Save = (transaction: Transaction) => Promise<void>;

/** Changes to sources. Those to one source take turns, and one that fails changes nothing. */
export class Sources {
  readonly #turns = new Turns();

  constructor(
    private readonly store: Store,
    private readonly cluster: Cluster,
    private readonly follower: Follower,
  ) {}

  /** With `manifests` it is also a push, and the two succeed or fail together. */
  put(
    name: string,
    settings: SourceSettings,
    by: string,
    manifests?: readonly Manifest[],
    { declaredIn = null }: { declaredIn?: string | null } = {},
  ): Promise<Source> {
    return this.#turns.take(name, async () => {
      checkSettings(settings, this.cluster.name);
      const before = await findSource(this.store, name);
      const { revisionId = null, keptRules = [] } = before ?? {};
      const rules = settings.rules.map(unsigned);
      const source = {
        ...settings,
        name,
        cluster: this.cluster.name,
        rules,
        keptRules,
        declaredIn,
        revisionId,
        checkedAt: null,
        lastError: null,
      };
      const revision = manifests && (await this.#revise(source, manifests, by));
      const save = revision?.save ?? (await this.#placeHeld(source));
      await this.store.transaction(async (transaction) => {
        if (before && before.cluster !== source.cluster) await moveSource(transaction, source);
        if (before) await recordSettings(transaction, before, source, by);
        await recordRules(transaction, before, source, by);
        await save(transaction);
        if (before) await followSettings(transaction, before, source);
      });
      await this.follower.follow(name);
      return getSource(this.store, name);
    });
  }

  /** `change` is given the rules as they are in its turn, and may refuse by throwing. */
  changeRules(name: string, by: string, change: (lists: RuleLists) => RuleLists): Promise<SourceRules> {
    return this.#turns.take(name, async () => {
      const before = await getSource(this.store, name);
      const source = { ...before, ...change(before) };
      await this.store.transaction(async (transaction) => {
        await saveSource(transaction, source);
        await recordRules(transaction, before, source, by);
      });
      await this.follower.follow(name);
      return editable(source);
    });
  }

  /** Leaves the cluster alone. */
  delete(name: string, by: string): Promise<void> {
    return this.#turns.take(name, async () => {
      await this.store.transaction(async (transaction) => {
        const source = await getSource(transaction, name);
        await closeRevision(transaction, source);
        await revokeSourceShares(transaction, by, name);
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
      await this.follower.follow(name);
    });
  }

  /** Replaces the source's whole desired state, and answers once every object is planned. */
  push(name: string, manifests: readonly Manifest[], by: string): Promise<Omit<PushResult, "url">> {
    return this.#turns.take(name, async () => {
      const source = await getSource(this.store, name);
      const { revisionId, save } = await this.#revise(source, manifests, by);
      if (save) await this.store.transaction(save);
      await this.follower.follow(name);
      return { revisionId, counts: await countVerdicts(this.store, name), flags: await flagsOf(this.store, name) };
    });
  }

  refresh(name: string): Promise<Source> {
    return this.#turns
      .take(name, async () => {
        await getSource(this.store, name);
        await this.follower.reread(name);
      })
      .then(() =>
        // A second turn, so that the answer follows any `placeAgain` that the rereading asked for.
        this.#turns.take(name, () => getSource(this.store, name)),
      );
  }

  /** For when a kind turns out to have another scope than the one that its objects were placed by. */
  placeAgain(name: string): Promise<void> {
    return this.#turns.take(name, async () => {
      const source = await findSource(this.store, name);
      if (!source) return;
      try {
        await this.store.transaction(await this.#placeHeld(source));
      } catch (error) {
        if (!(error instanceof ApiError)) throw error;
        await this.store.transaction((transaction) => saveSource(transaction, { ...source, lastError: error.message }));
      }
      await this.follower.follow(name);
    });
  }

  /** Gives the job that saves the source with a new revision, or none if its current one has these manifests. */
  async #revise(
    source: StoredSource,
    manifests: readonly Manifest[],
    by: string,
  ): Promise<{ revisionId: string; save?: Save }> {
    const { vault } = this.store;
    const desired: Desired[] = [];
    for (const { object } of manifests) {
      await giveWay();
      desired.push({ manifest: object, hash: vault.hash(canonicalJson(object)) });
    }
    const hashes = desired.map(({ hash }) => hash);
    const contentHash = vault.hash(hashes.sort().join());
    if (source.revisionId !== null && contentHash === (await revisionHash(this.store, source.revisionId)))
      return { revisionId: source.revisionId };

    const heads = await objectHeads(this.store, source.name);
    const place = await this.#placer(source, desired, heads);
    checkManifests(manifests.map(({ object, origin }) => ({ object: placedAt(object, place(object)), origin })));
    const saveDesired = await this.#prepare(source, desired, heads, place);
    const revisionId = nextId();
    const subject = { source: source.name, revisionId, summary: `A revision of ${plural(desired.length, "object")}` };
    return {
      revisionId,
      async save(transaction) {
        await closeRevision(transaction, source);
        await addRevision(transaction, source, { id: revisionId, contentHash, by });
        await appendSourceHistory(transaction, subject, { type: "pushed", by });
        await saveDesired(transaction, revisionId);
        if (source.revisionId !== null) await carryOver(transaction, source.revisionId);
      },
    };
  }

  /** Gives the job that saves the source, with the manifests that it already holds placed by its settings. */
  async #placeHeld(source: StoredSource): Promise<Save> {
    const { name, revisionId } = source;
    if (revisionId === null) return (transaction) => saveSource(transaction, source);
    const heads = await objectHeads(this.store, name);
    const desired: Desired[] = [];
    for await (const object of loadObjects(
      this.store,
      heads.filter(({ claim }) => claim !== null).map(({ id }) => id),
    )) {
      await giveWay();
      desired.push(object);
    }
    const save = await this.#prepare(source, desired, heads, await this.#placer(source, desired, heads));
    return (transaction) => save(transaction, revisionId);
  }

  #placer(source: StoredSource, desired: Desired[], heads: ObjectHead[]): ReturnType<typeof placer> {
    const held = heads.filter(({ claim }) => claim !== null).map(({ ref }) => ref);
    return placer(
      this.cluster,
      desired.map(({ manifest }) => manifest),
      source.namespace,
      held,
    );
  }

  /** Does the slow part first, and gives the part that needs a transaction, during which pages wait. */
  async #prepare(
    source: StoredSource,
    desired: Desired[],
    heads: ObjectHead[],
    place: (manifest: KubeObject) => ObjectRef,
  ): Promise<(transaction: Transaction, revisionId: string) => Promise<void>> {
    const held = new Map(heads.filter(({ claim }) => claim !== null).map((head) => [head.id, head]));
    const newClaim = nextId();
    const kept = new Set<string>();
    const saved: NewObject[] = [];
    for (const { manifest, hash } of desired) {
      await giveWay();
      const ref = place(manifest);
      const id = objectIdOf(source, ref);
      if (kept.has(id))
        throw new ApiError("invalid-request", `Two of the source's manifests would both be ${describeRef(ref)}.`);
      kept.add(id);
      const head = held.get(id);
      if (head?.hash === hash) continue;
      const claim = head?.claim ?? newClaim;
      saved.push(newObject(this.store.vault, source, { id, cluster: source.cluster, ref, claim, manifest, hash }));
    }
    const droppedIds = [...held.keys()].filter((id) => !kept.has(id));

    return async (transaction, revisionId) => {
      await saveSource(transaction, { ...source, revisionId, lastError: null });
      await saveObjects(transaction, source.name, revisionId, { saved, droppedIds });
      await withdrawAbandoned(transaction, [...droppedIds, ...saved.map(({ id }) => id)]);
    };
  }
}
