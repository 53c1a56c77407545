import type { Cluster, Tracking } from "../../cluster/cluster";
import type { Read } from "../../cluster/resource";
import type { MarkedWriters } from "../../kinds/managers";
import { hasTtl, isAwaitingExpiry, SELF_DELETING } from "../../kinds/workloads";
import { groupKindOf, identityOf, type KubeObject, type ObjectRef } from "../../manifest/identity";
import { equal } from "../../manifest/json";
import { provenanceOf } from "../../manifest/provenance";
import type { Health } from "../../model/records";
import { isDiscovered } from "../../model/source-types";
import { deployerOf, type Deployer } from "../../plan";
import type { Verdict } from "../../plan/types";
import type { Rule } from "../../rules/rule";
import { CUT_SHORT, type Desired, type ObjectHead, type StoredObject } from "../../store/desired";
import type { StoredSource } from "../../store/sources";
import { healthIn, sameSituation, sameSubstance, type Situation } from "./situation";

/** What a source asks of one object. It is replaced whole, so work in progress can tell that it is out of date. */
export interface Wanted extends ObjectHead, Desired {
  source: StoredSource;
  /** Those of the source's rules that have not expired. */
  rules: Rule[];
  /** Its keep rules that ended last. */
  endedRules: Rule[];
  /** For the values that rules cannot hold as they are. */
  hashValue: (text: string) => string;
  writers: MarkedWriters;
  /** Covers the settings that plans depend on. */
  settingsHash: string;
  /** The names in the source that Kustomize made from ciphertext, if there are any. */
  sealedNames?: string[];
  /** The Helm release that the source's revision is, if it is one. */
  release?: { name: string; namespace: string } | undefined;
}

/** All that a plan is made from. */
export interface Inputs {
  wanted: Wanted;
  situation: Situation;
}

export interface Update {
  before: KubeObject;
  after: KubeObject;
}

export interface WatchListeners {
  /** The live object has changed. `update` is given if it was there before, and still is. */
  watched(id: string, update?: Update): void;
  /** It was there before the change, and still is. */
  updated(wanted: Wanted, before: KubeObject, after: KubeObject): void;
}

interface Watch {
  apiVersion: string;
  reader: Cluster;
  tracking: Tracking;
  /** Until a pass has asked for the object, a change to it is no news. */
  wasRead: boolean;
}

/** The server goes on validating by the old schema for a moment after a CRD is updated. */
const SCHEMA_LAG_MS = 3000;

/** All that the engine knows of one object of one source. Only its own methods change it. */
export class Entry {
  readonly id: string;
  /** The same in every source that holds this object. */
  readonly claimKey: string;
  #wanted: Wanted;
  #previous: Desired | null;
  #finishedHash: string | null;
  #trackedUid: string | null;
  #deployer: Deployer | null;
  /** The hash of the plan that the store has, or null if that is not known. */
  #resultHash: string | null;
  /** What the last plan was made from. `isLocal` means that it is in sync with no question asked. */
  #plannedFrom: (Inputs & { isLocal: boolean; isExpired: boolean }) | undefined;
  #witnessed = false;
  #verdict: Verdict | undefined;
  /** When an update last brought it into sync. */
  #updatedAt = 0;
  #seen: Situation | undefined;
  #health: Health | null | undefined;
  #watch: Watch | undefined;

  constructor(wanted: Wanted, stored: StoredObject) {
    this.id = wanted.id;
    // A hook holds no object, and may have the name of one.
    this.claimKey = wanted.hook ? wanted.id : identityOf(wanted.ref) + wanted.cluster;
    this.#wanted = wanted;
    this.#previous = stored.previous;
    this.#finishedHash = stored.finishedHash;
    this.#trackedUid = stored.trackedUid;
    this.#deployer = stored.deployer;
    this.#resultHash = stored.resultHash;
  }

  // What its source wants

  get wanted(): Wanted {
    return this.#wanted;
  }

  /** The source has changed the object's row, which was read again. */
  reloaded(wanted: Wanted, { resultHash }: StoredObject): void {
    this.#wanted = wanted;
    this.#resultHash = resultHash;
  }

  sourceChanged(change: Partial<Omit<Wanted, keyof StoredObject>>): void {
    this.#wanted = { ...this.#wanted, ...change };
  }

  // Its plan

  /** Undefined until it is first planned. */
  get verdict(): Verdict | undefined {
    return this.#verdict;
  }

  /** For a CRD: whether the server may yet judge its resources by another schema than the desired one. */
  get isChanging(): boolean {
    return this.#verdict === "update" || Date.now() - this.#updatedAt < SCHEMA_LAG_MS;
  }

  planned({ wanted, situation }: Inputs, verdict: Verdict, askedCluster: boolean): void {
    if (this.#verdict === "update" && verdict === "in-sync") this.#updatedAt = Date.now();
    this.#verdict = verdict;
    const last = this.#plannedFrom;
    this.#witnessed =
      verdict !== "in-sync" &&
      last?.situation.kind === "comparable" &&
      last.wanted.settingsHash === wanted.settingsHash &&
      !sameSubstance(last.situation.observed, situation.observed);
    this.#plannedFrom = { wanted, situation, isLocal: verdict === "in-sync" && !askedCluster, isExpired: false };
  }

  /** Whether drift that is new in the last plan arose under Driftgate's eyes: the live object moved, and the rules did not. */
  get witnessed(): boolean {
    return this.#witnessed;
  }

  /** Whether the last plan still holds. If so, the newer copy of the object is kept, so that the older can be freed. */
  confirmPlan({ wanted, situation }: Inputs): boolean {
    const last = this.#plannedFrom;
    if (last?.wanted !== wanted || last.isExpired || !sameSituation(last.situation, situation)) return false;
    last.situation = situation;
    return true;
  }

  /** The next pass plans again, even if nothing has changed. */
  expirePlan(): void {
    if (this.#plannedFrom) this.#plannedFrom.isExpired = true;
  }

  /** `expirePlan`, if the plan rests on anything that the API server said. */
  distrustAnswers(): void {
    if (!this.#plannedFrom?.isLocal) this.expirePlan();
  }

  isPlanStored(resultHash: string): boolean {
    return this.#resultHash === resultHash;
  }

  /** If the source has replaced `wanted` since the plan was made, nobody knows which plan the store ends up with. */
  planStored(wanted: Wanted, resultHash: string): void {
    this.#resultHash = wanted === this.#wanted ? resultHash : null;
  }

  /** The next plan is stored even if it is the same, which makes its reconciliation follow it. */
  forgetStoredPlan(): void {
    this.#resultHash = null;
  }

  // Its past, which is stored with each plan

  /** The manifest that was last written, or found in sync. A discovered one has been written by its deployer. */
  get previous(): Desired | null {
    return isDiscovered(this.#wanted.source) ? this.#wanted : this.#previous;
  }

  /** The hash of the manifest whose object was seen with a time to live, or `CUT_SHORT`. */
  get finishedHash(): string | null {
    return this.#finishedHash;
  }

  /** The live object that was last seen while this entry had the first claim. No other may be pruned. */
  get trackedUid(): string | null {
    return this.#trackedUid;
  }

  /**
   * Why the object is rightly missing, if it has run and the cluster has deleted it. One that went unseen counts as
   * such, since a second run may do harm.
   */
  get whyExpired(): string | undefined {
    const { hash, manifest } = this.#wanted;
    const hasRun =
      this.#finishedHash === null ? this.previous?.hash === hash && hasTtl(manifest) : this.#finishedHash === hash;
    return hasRun ? SELF_DELETING[groupKindOf(manifest)]?.whyMissing : undefined;
  }

  written(manifest: Desired): void {
    this.#previous = manifest;
    // A Job may be gone again before it is first seen.
    this.#finishedHash = null;
  }

  /** Gives a function that takes this back, for when it cannot be stored. */
  foundInSync(manifest: Desired): () => void {
    const earlier = this.#previous;
    this.#previous = manifest;
    return () => {
      if (this.#previous === manifest) this.#previous = earlier;
    };
  }

  /** Takes note of the live object that a plan was made from. Admission may have given it a time to live. */
  foundLive(observed: KubeObject | null, trackedUid: string | null): void {
    if (observed) this.#finishedHash = hasTtl(observed) ? (this.previous?.hash ?? null) : null;
    this.#trackedUid = trackedUid;
    const { manifest, source } = this.#wanted;
    if (observed) this.#deployer = deployerOf(observed, manifest, source.adopt ?? [], this.#deployer);
  }

  /** What the live object last showed of the tool that deploys it. */
  get deployer(): Deployer | null {
    return this.#deployer;
  }

  // The live object

  /** Kept in memory alone, since status may change many times a second. Undefined until the object is first seen. */
  get health(): Health | null | undefined {
    // Most objects are seen once and never looked at, so it is worked out when it is first needed.
    return this.#seen && (this.#health ??= healthIn(this.#seen));
  }

  /** Says whether the object's health has changed. */
  updateHealth(situation: Situation): boolean {
    const before = this.health;
    this.#seen = situation;
    this.#health = undefined;
    return before === undefined || !equal(this.health, before);
  }

  /** The object, under the version by which it is watched. */
  get watchedRef(): ObjectRef | undefined {
    return this.#watch && { ...this.#wanted.ref, apiVersion: this.#watch.apiVersion };
  }

  get wasRead(): boolean {
    return this.#watch?.wasRead ?? false;
  }

  /** From now on, the listeners hear of each change to the watched object. */
  markRead(): void {
    if (this.#watch) this.#watch.wasRead = true;
  }

  /** Undefined if it is not watched. */
  readWatched(): Promise<Read> | undefined {
    return this.#watch?.tracking.current();
  }

  /** Keeps the watch that it has, if that is for the same version and reader. */
  watch(reader: Cluster, ref: ObjectRef, listeners: WatchListeners): Tracking {
    if (this.#watch?.apiVersion === ref.apiVersion && this.#watch.reader === reader) return this.#watch.tracking;
    this.unwatch();
    const tracking = reader.track(ref, (before, now) => {
      const update =
        before?.kind === "found" && now.kind === "found" ? { before: before.object, after: now.object } : undefined;
      if (update) listeners.updated(this.#wanted, update.before, update.after);
      if (before?.kind === "found" && now.kind === "missing") this.#deleted(before.object);
      if (this.wasRead) listeners.watched(this.id, update);
    });
    this.#watch = { apiVersion: ref.apiVersion, reader, tracking, wasRead: false };
    return tracking;
  }

  unwatch(): void {
    this.#watch?.tracking.stop();
    this.#watch = undefined;
  }

  #deleted(last: KubeObject): void {
    if (hasTtl(last) && !isAwaitingExpiry(last)) this.#finishedHash = CUT_SHORT;
  }
}

/** Whether the object is never written: its source only observes, or Flux or Argo CD derives it from another. */
export function observes({ source, manifest }: Wanted): boolean {
  return source.mode === "observe" || provenanceOf(manifest).from !== undefined;
}
