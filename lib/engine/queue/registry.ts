import { mapInSlices } from "../../async/give-way";
import { setAlarm } from "../../async/pause";
import { Recent } from "../../async/sharing";
import type { Cluster, Tracking } from "../../cluster/cluster";
import type { MarkedWriters } from "../../kinds/managers";
import { groupKindOf, type KubeObject, type ObjectRef } from "../../manifest/identity";
import { equal } from "../../manifest/json";
import { printJson } from "../../manifest/json-text";
import { hasManifests, isDiscovered } from "../../model/source-types";
import { hasSealedName, isUnidentified, mayStandFor } from "../../plan";
import { expiryOf, type Rule } from "../../rules/rule";
import { definitionIn, type Definition } from "../../sources/placement";
import { whyOutside } from "../../sources/reach";
import { allRules } from "../../sources/rules";
import { loadObjects, objectHeads, type AtHand, type StoredObject } from "../../store/desired";
import { endedRules } from "../../store/ended-rules";
import { releaseOf } from "../../store/releases";
import { findSource, type StoredSource } from "../../store/sources";
import type { Store } from "../../store/store";
import { commonManager } from "./deployers";
import { Entry, observes, type Wanted, type WatchListeners } from "./entry";

interface Held {
  revisionId: string | null;
  entries: Map<string, Entry>;
  /** The source's CRDs, by the group and kind that they provide. */
  definitions: Map<string, Definition & { entry: Entry }>;
  /** The manifests that do not tell which object they are for. */
  unidentified: KubeObject[];
  /** Stops waiting for the next rule to expire. */
  cancelAlarm(): void;
}

interface Listeners extends WatchListeners {
  /** A rule of these objects' source has expired. */
  expired(ids: string[]): void;
  /** These rules are past their time. Told again whenever the source is read. */
  lapsed(source: string, rules: Rule[]): void;
}

/** The objects of every source, and how they bear on each other. */
export class Registry {
  readonly #entries = new Map<string, Entry>();
  readonly #sources = new Map<string, Held>();
  readonly #claimants = new Map<string, Set<Entry>>();
  /** Each create of a batch asks. */
  readonly #managers = new Recent<string | undefined>(() => 100);
  #writers: MarkedWriters = {};

  constructor(
    private readonly store: Store,
    private readonly cluster: Cluster,
    private readonly listeners: Listeners,
    /** For a trial: the real registry, whose other sources keep their claims. */
    private readonly outer?: Registry,
  ) {}

  get(id: string): Entry | undefined {
    return this.#entries.get(id);
  }

  all(): Entry[] {
    return [...this.#entries.values()];
  }

  inSource(name: string): Entry[] {
    return [...(this.#sources.get(name)?.entries.values() ?? [])];
  }

  /** The revision whose objects it has, which trails the store's for a moment. */
  revisionOf(name: string): string | null {
    return this.#sources.get(name)?.revisionId ?? null;
  }

  /** The entry that claimed this object first, if that is another. An observer neither claims nor has rivals. A discovered source gives way to any other. */
  rivalOf(entry: Entry): Entry | undefined {
    if (observes(entry.wanted)) return undefined;
    const claimants = this.#claimantsOf(entry);
    if (!this.outer && claimants.size === 1 && claimants.has(entry)) return undefined;
    const others = this.outer ? [...this.outer.#claimantsOf(entry)].filter(({ id }) => id !== entry.id) : [];
    const claims = [...claimants, ...others].filter(
      ({ wanted }) =>
        wanted.claim !== null && !observes(wanted) && whyOutside(wanted.source.confine, wanted.ref) === null,
    );
    const own = claims.filter(({ wanted }) => !isDiscovered(wanted.source));
    const [first] = own.sort((a, b) => ((a.wanted.claim ?? "") < (b.wanted.claim ?? "") ? -1 : 1));
    return first === entry ? undefined : first;
  }

  /** What each source asks of the object with this identity. */
  holdersOf(identity: string): Wanted[] {
    return [...(this.#claimants.get(identity + this.cluster.name) ?? [])].map(({ wanted }) => wanted);
  }

  /** The CRD in the same source that provides this object's kind. */
  definitionOf({ wanted }: Entry): (Definition & { entry: Entry }) | undefined {
    return this.#sources.get(wanted.source.name)?.definitions.get(groupKindOf(wanted.ref));
  }

  /** The field manager that applies the source's objects server-side, if there is just one. */
  managerOf(source: string): Promise<string | undefined> {
    return this.#managers.get(source, () => Promise.resolve(commonManager(this.inSource(source))));
  }

  /** Whether the source may still hold this object, under a name that is encrypted or not filled in. */
  mayStillHold({ wanted }: Entry): boolean {
    const unidentified = this.#sources.get(wanted.source.name)?.unidentified ?? [];
    return unidentified.some((manifest) => mayStandFor(manifest, wanted.ref));
  }

  /** Takes up the marks that admins have given. Gives the ids whose plans may have changed. */
  mark(writers: MarkedWriters): string[] {
    if (printJson(writers) === printJson(this.#writers)) return [];
    this.#writers = writers;
    for (const entry of this.#entries.values()) entry.sourceChanged({ writers });
    return [...this.#entries.keys()];
  }

  /** Reads a source from the store. Gives the ids whose plans may have changed, in any source. */
  async load(name: string, atHand?: AtHand): Promise<string[]> {
    const stored = await findSource(this.store, name);
    // Another cluster's source is, to this engine, one that does not exist. So is a gate, which has no manifests.
    const source = stored?.cluster === this.cluster.name && hasManifests(stored) ? stored : undefined;
    const heads = source ? await objectHeads(this.store, name) : [];
    const staleIds = heads
      .filter(({ id, hash, claim }) => this.get(id)?.wanted.hash !== hash || this.get(id)?.wanted.claim !== claim)
      .map(({ id }) => id);
    const loaded = await loadObjects(this.store, staleIds, atHand);
    const found = source?.revisionId ? await releaseOf(this.store, source.revisionId) : null;
    const release = found ? { name: found.name, namespace: found.namespace } : undefined;
    const ended = source ? await endedRules(this.store, name) : [];

    // The source is taken up in one step, so no plan sees half of a revision.
    const touched = new Set(this.inSource(name));
    if (source) for (const entry of this.#hold(source, loaded, ended, release)) touched.add(entry);
    const affected = new Set<string>();
    const addClaimants = (entry: Entry): void => {
      for (const { id } of this.#claimantsOf(entry)) affected.add(id);
    };
    if (source) await mapInSlices(touched, addClaimants);
    else {
      touched.forEach(addClaimants);
      for (const entry of touched) this.remove(entry);
      this.#sources.get(name)?.cancelAlarm();
      this.#sources.delete(name);
    }
    return [...affected];
  }

  #hold(source: StoredSource, loaded: StoredObject[], ended: Rule[], release: Wanted["release"]): Iterable<Entry> {
    const { namespace, adopt, mode, prune, confine, serviceAccount } = source;
    const rules = allRules(source).filter((rule) => expiryOf(rule) > Date.now());
    const lapsed = allRules(source).filter((rule) => !rules.includes(rule));
    if (lapsed.length > 0) this.listeners.lapsed(source.name, lapsed);
    // What waited for Helm to finish is planned again with its next record.
    const stamp = isDiscovered(source) ? [source.records?.stamp] : [];
    const settingsHash = this.store.vault.hash(
      printJson([namespace, rules, adopt, mode, prune, confine, serviceAccount, ...stamp]),
    );
    const { vault } = this.store;
    const settings = {
      source,
      rules,
      settingsHash,
      endedRules: ended,
      // Two clusters may each have a Secret of one name.
      hashValue: (text: string): string => vault.hash(`kept ${source.cluster} ${text}`),
      writers: (this.outer ?? this).#writers,
    };
    const entries = this.#sources.get(source.name)?.entries ?? new Map<string, Entry>();

    for (const stored of loaded) {
      const { id, cluster, ref, hash, claim, hook, manifest } = stored;
      const wanted = { id, cluster, ref, hash, claim, hook, manifest, ...settings };
      const known = entries.get(id);
      known?.reloaded(wanted, stored);
      const entry = known ?? new Entry(wanted, stored);
      entries.set(entry.id, entry);
      this.#entries.set(entry.id, entry);
      this.#claimants.set(entry.claimKey, this.#claimantsOf(entry).add(entry));
    }

    const definitions: Held["definitions"] = new Map();
    const unidentified = [...entries.values()]
      .filter(({ wanted }) => wanted.claim !== null && isUnidentified(wanted.manifest))
      .map(({ wanted }) => wanted.manifest);
    const names = unidentified.filter(hasSealedName).map(({ metadata }) => metadata.name);
    const sealedNames = names.length > 0 ? names.sort() : undefined;
    for (const entry of entries.values()) {
      if (!equal(entry.wanted.sealedNames, sealedNames)) entry.sourceChanged({ sealedNames });
      if (!equal(entry.wanted.release, release)) entry.sourceChanged({ release });
      if (entry.wanted.settingsHash !== settingsHash) entry.sourceChanged(settings);
      const definition = entry.wanted.claim !== null && definitionIn(entry.wanted.manifest);
      if (definition) definitions.set(definition.groupKind, { ...definition, entry });
    }
    this.#sources.get(source.name)?.cancelAlarm();
    const cancelAlarm = setAlarm(Math.min(...rules.map(expiryOf)), () =>
      this.listeners.expired([...this.#hold(source, [], ended, release)].map(({ id }) => id)),
    );
    this.#sources.set(source.name, { revisionId: source.revisionId, entries, definitions, unidentified, cancelAlarm });
    return entries.values();
  }

  remove(entry: Entry): void {
    entry.unwatch();
    this.#entries.delete(entry.id);
    this.#sources.get(entry.wanted.source.name)?.entries.delete(entry.id);
    const claimants = this.#claimantsOf(entry);
    claimants.delete(entry);
    if (claimants.size === 0) this.#claimants.delete(entry.claimKey);
  }

  watch(entry: Entry, ref: ObjectRef): Tracking {
    const tracking = entry.watch(this.cluster.actingAs(entry.wanted.source.serviceAccount), ref, this.listeners);
    // The entry may have been removed while its kind was being resolved.
    if (this.get(entry.id) !== entry) entry.unwatch();
    return tracking;
  }

  #claimantsOf(entry: Entry): Set<Entry> {
    return this.#claimants.get(entry.claimKey) ?? new Set();
  }
}
