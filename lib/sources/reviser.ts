import { mapInSlices } from "../async/give-way";
import type { Cluster } from "../cluster/cluster";
import { phasesOf, type HookPhase } from "../kinds/hooks";
import { describeRef, type KubeObject, type ObjectRef } from "../manifest/identity";
import { canonicalJson } from "../manifest/json-text";
import { describeDeployment } from "../model/discovered";
import { ApiError } from "../model/error";
import { isDiscovered } from "../model/source-types";
import { withdrawAbandoned } from "../review/follow-plan";
import {
  hookIdOf,
  loadObjects,
  newObject,
  objectHeads,
  objectIdOf,
  saveObjects,
  type AtHand,
  type Desired,
  type NewObject,
  type ObjectHead,
} from "../store/desired";
import { appendSourceHistory } from "../store/history";
import { nextId } from "../store/ids";
import { saveFiles, saveInputsHash } from "../store/loads";
import { saveRelease } from "../store/releases";
import { carryOver } from "../store/revision-members";
import { addRevision, closeRevision, revisionHash } from "../store/revisions";
import { saveSource, type StoredSource } from "../store/sources";
import type { Store, Transaction } from "../store/store";
import { holdOf, saveCautions, saveHold, saveWayBack, wayBackFrom } from "../store/ways-back";
import { plural } from "../text/wording";
import { checkManifests, withoutRepeatedHooks } from "./checks";
import type { Load } from "./loader";
import { runTogether } from "./run-together";
import { placer } from "./placement";
import { holdAfter, stillHolding } from "./rollback";

/** Without `file`, the object keeps the one that it has. */
type Loaded = Desired & { file?: string | null };

type Save = (transaction: Transaction) => Promise<void>;

/** An object that its source did not hold before. */
export interface Arrival {
  ref: ObjectRef;
  manifest: KubeObject;
}

/** A revision that has yet to be stored. */
export interface Draft {
  save: Save;
  atHand: AtHand;
  arrivals: Arrival[];
}

/** Each call resolves once the stored plans of the source's objects are current. */
export interface Follower {
  /** Takes up what the store now holds for a source. */
  follow(source: string): Promise<void>;
  /** The same, after `save`. If that stores a draft, the follower gets ready for its objects meanwhile. */
  followAfter(source: StoredSource, draft: Draft | undefined, save: () => Promise<unknown>): Promise<void>;
  /** Trusts nothing that it remembers of the cluster. */
  reread(source: string): Promise<void>;
}

/** Works out how a source's objects change. Nothing is stored until the job that it gives is run. */
export class Reviser {
  constructor(
    private readonly store: Store,
    private readonly cluster: Cluster,
  ) {}

  /**
   * Gives no draft if the source's current revision has these manifests, or is a rollback from them. `amend` then stores
   * what else the load has to tell.
   */
  async revise(source: StoredSource, load: Load): Promise<{ revisionId: string; draft?: Draft; amend?: Save }> {
    const { manifests: loaded, origin, by, authors, inputsHash, release } = load;
    const cautions = [...(load.cautions ?? []), ...runTogether(loaded)];
    const { vault } = this.store;
    const manifests = withoutRepeatedHooks(loaded, source.namespace, (hook) => phasesOf(hook).length === 0);
    const desired = await mapInSlices(manifests, ({ object, origin }) => ({
      manifest: object,
      hash: vault.hash(canonicalJson(object)),
      file: origin.file ?? null,
    }));
    const hashes = desired.map(({ hash, file }) => hash + (file ?? ""));
    const contentHash = vault.hash(hashes.sort().join() + (load.edition ?? ""));
    const { revisionId: currentId } = source;
    const hold = await holdOf(this.store, source.name);
    const own = desired.map(({ hash }) => hash);
    const renewed = hold && origin.type !== "rollback" && stillHolding(vault, hold, own, release ? inputsHash : null);
    if (currentId !== null && renewed)
      return { revisionId: currentId, amend: (transaction) => saveHold(transaction, source.name, renewed) };
    // The end of a rollback is a revision, even if the source has come round to the same manifests.
    const isNews = hold !== null && origin.type !== "rollback";
    if (currentId !== null && !isNews && contentHash === (await revisionHash(this.store, currentId)))
      return {
        revisionId: currentId,
        amend: release && ((transaction) => saveRelease(transaction, currentId, release)),
      };

    const heads = await objectHeads(this.store, source.name);
    const wayBack = currentId !== null && !isDiscovered(source) ? await wayBackFrom(this.store, heads, own) : null;
    const nextHold =
      origin.type === "rollback" ? holdAfter(vault, hold, heads, own, { to: origin.to, inputs: inputsHash }) : null;
    const place = await this.#placer(source, desired, heads);
    await checkManifests(manifests, place);
    const revisionId = nextId();
    const { save: saveDesired, arrivals } = await this.#prepare({ ...source, revisionId }, desired, heads, place);
    const commit = "commit" in origin ? origin.commit : undefined;
    const message =
      origin.type === "discovered" ? describeDeployment(origin) : commit && `${commit.hash} ${commit.subject}`;
    const subject = {
      source: source.name,
      revisionId,
      summary: `${origin.type === "rollback" ? "A rollback" : "A revision"} of ${plural(desired.length, "object")}`,
    };
    const draft: Draft = {
      arrivals,
      atHand: new Map(desired.map(({ hash, manifest }) => [hash, manifest])),
      async save(transaction) {
        await closeRevision(transaction, source);
        await addRevision(transaction, source, { id: revisionId, contentHash, origin, by, authors });
        await appendSourceHistory(transaction, subject, { type: "pushed", by, message });
        await saveDesired(transaction);
        if (currentId !== null && wayBack) await saveWayBack(transaction, source.name, currentId, wayBack);
        if (hold ?? nextHold) await saveHold(transaction, source.name, nextHold);
        if (cautions.length > 0) await saveCautions(transaction, revisionId, cautions);
        if (release) await saveRelease(transaction, revisionId, release);
        await saveInputsHash(transaction, source.name, inputsHash);
        if (source.revisionId !== null) await carryOver(transaction, source.revisionId);
      },
    };
    return { revisionId, draft };
  }

  /** Gives the job that saves the source, with the manifests that it already holds placed by its settings. */
  async placeHeld(source: StoredSource): Promise<Save> {
    const { name, revisionId } = source;
    if (revisionId === null) return (transaction) => saveSource(transaction, source);
    const heads = await objectHeads(this.store, name);
    const desired = await loadObjects(
      this.store,
      heads.filter(({ claim }) => claim !== null).map(({ id }) => id),
    );
    const place = await this.#placer(source, desired, heads);
    return (await this.#prepare({ ...source, revisionId }, desired, heads, place)).save;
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
    source: StoredSource & { revisionId: string },
    desired: Loaded[],
    heads: ObjectHead[],
    place: (manifest: KubeObject) => ObjectRef,
  ): Promise<{ save: Save; arrivals: Arrival[] }> {
    const held = new Map(heads.filter(({ claim }) => claim !== null).map((head) => [head.id, head]));
    const newClaim = nextId();
    const kept = new Set<string>();
    const saved: NewObject[] = [];
    const arrivals: Arrival[] = [];
    const stored = new Set(heads.map(({ id }) => id));
    const files = new Map<string, string | null>();
    const { revisionId } = source;
    const add = ({ manifest, hash, file }: Loaded, hook: HookPhase | null): void => {
      const ref = place(manifest);
      const id = hook ? hookIdOf(revisionId, hook, ref, hash) : objectIdOf(source, ref);
      if (kept.has(id) && hook) return;
      if (kept.has(id))
        throw new ApiError("invalid-request", `Two of the source's manifests would both be ${describeRef(ref)}.`);
      kept.add(id);
      if (file !== undefined && stored.has(id)) files.set(id, file);
      const head = held.get(id);
      if (head?.hash === hash) return;
      if (!head) arrivals.push({ ref, manifest });
      const claim = head?.claim ?? newClaim;
      saved.push(
        newObject(this.store.vault, source, { id, cluster: source.cluster, ref, claim, manifest, hash, hook, file }),
      );
    };
    await mapInSlices(desired, (each) => {
      // Its deployer runs its hooks.
      const phases = isDiscovered(source) ? [] : phasesOf(each.manifest);
      for (const hook of phases.length > 0 ? phases : [null]) add(each, hook);
    });
    const droppedIds = [...held.keys()].filter((id) => !kept.has(id));

    const save = async (transaction: Transaction): Promise<void> => {
      await saveSource(transaction, { ...source, lastError: null });
      await saveObjects(transaction, source.name, revisionId, { saved, droppedIds });
      await saveFiles(transaction, files);
      await withdrawAbandoned(transaction, [...droppedIds, ...saved.map(({ id }) => id)]);
    };
    return { save, arrivals };
  }
}
