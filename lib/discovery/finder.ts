import { hash } from "node:crypto";
import { mapInSlices } from "../async/give-way";
import { Semaphore } from "../async/locks";
import type { Cluster } from "../cluster/cluster";
import { isHelm } from "../kinds/managers";
import { identityOf, type KubeObject, type ObjectRef } from "../manifest/identity";
import { textAt } from "../manifest/json";
import { printJson } from "../manifest/json-text";
import type { ReleaseState } from "../model/records";
import { stillSpeaksFor } from "./applied";
import { Excuses } from "./excuses";
import { keyOfUnit, type Group } from "./group";
import { hides, type Gap, type Inventory } from "./inventory";
import { readRelease, recordResource, releasesAmong, whyUnsound, type ReadRelease, type Release } from "./releases";
import type { Home, Trace } from "./trace";

/** What sources hold already. */
export interface Holdings {
  /** Whether one of the user's own sources has the object. */
  isTaken(identity: string): boolean;
  /** The manifest that a discovered source has for it. */
  heldAt(identity: string): { home: Home; manifest: KubeObject } | undefined;
}

export const NO_HOLDINGS: Holdings = { isTaken: () => false, heldAt: () => undefined };

export interface Findings {
  groups: Group[];
  /** Someone made these, and nothing says what they should be. */
  unaccounted: ObjectRef[];
  gaps: Gap[];
}

type Draft = Omit<Group, "rules" | "signature"> & { wasEmptied?: true };

/** What is remembered of a release between two finds: which objects it has, but not their manifests. */
type Index = Exclude<ReadRelease, { kind: "read" }> | Indexed;
type Indexed = {
  kind: "read";
  namespace: string;
  refs: Map<string, ObjectRef>;
  exempt: Set<string>;
  warnings: string[];
};

const CONCURRENT_RECORDS = 8;
const BY_OWNERSHIP = "Its objects are checked by ownership only.";
const FLUX_EXEMPTION = "helm.toolkit.fluxcd.io/driftDetection";

/** Sorts an inventory's objects into groups, each by its strongest evidence. It decodes a release once for each change. */
export class Finder {
  #indexes = new Map<string, Index>();
  readonly #slots = new Semaphore(CONCURRENT_RECORDS);

  constructor(
    private readonly cluster: Cluster,
    private readonly inventory: Inventory,
    private readonly holdings: Holdings = NO_HOLDINGS,
  ) {}

  async find(): Promise<Findings> {
    const [notes, gaps] = [this.inventory.notes(), this.inventory.gaps()];
    const traces = new Map(
      await mapInSlices(
        notes.flatMap(({ trace }) => trace ?? []),
        (it) => [identityOf(it.ref), it] as const,
      ),
    );
    const excuses = new Excuses(notes.flatMap(({ excuse }) => excuse ?? []));
    const named = new Set([...traces.values()].map(({ release }) => release?.name));
    const releases = releasesAmong(notes.flatMap(({ record }) => record ?? [])).filter(
      ({ unit }) => this.inventory.covers(unit.namespace) || named.has(unit.name),
    );

    const drafts = new Map<string, Draft>();
    const draftOf = (home: Home): Draft => {
      const key = keyOfUnit(home.unit);
      const deployer = home.unit.kind === "release" && excuses.listOf(home.unit) ? "flux" : home.deployer;
      const draft = drafts.get(key) ?? { key, deployer, unit: home.unit, refs: [], traces: [], warnings: [] };
      drafts.set(key, draft);
      return draft;
    };
    const claimed = await this.#claim(releases, traces, draftOf);

    const unaccounted: ObjectRef[] = [];
    await mapInSlices(traces, ([identity, trace]) => {
      if (claimed.has(identity) || this.holdings.isTaken(identity)) return;
      const home = this.#homeOf(identity, trace, drafts, gaps);
      if (!home) return void unaccounted.push(trace.ref);
      const draft = draftOf(home);
      draft.refs.push(trace.ref);
      draft.traces.push(trace);
      if (home.unit.kind === "release" && draft.warnings.length === 0)
        draft.warnings.push(`Its Helm records may not be listed. ${BY_OWNERSHIP}`);
    });

    const isShown = ({ refs, warnings, wasEmptied, unit }: Draft): boolean =>
      refs.length > 0 || (warnings.length > 0 && !wasEmptied && this.inventory.covers(unit.namespace ?? null));
    return { groups: [...drafts.values()].filter(isShown).map((draft) => finished(draft, excuses)), unaccounted, gaps };
  }

  /** Gives each release the objects of its manifest. Says which objects those are. */
  async #claim(releases: Release[], traces: Map<string, Trace>, draftOf: (home: Home) => Draft): Promise<Set<string>> {
    const known = this.#indexes;
    const indexes = (this.#indexes = new Map<string, Index>());
    const read = await Promise.all(releases.map((release) => this.#index(release, known, indexes)));

    // Of two releases that render one object, it is in the one that its marks name.
    const owners = new Map<string, { draft: Draft; ref: ObjectRef | null }>();
    for (const { release, index, fresh } of read) {
      const draft = draftOf({ deployer: "helm", unit: release.unit });
      const unsound = whyUnsound(release.state);
      draft.warnings.push(...(unsound === null ? [] : [unsound]));
      draft.records = release.state;
      if (index.kind !== "read") {
        draft.warnings.push(`${index.message} ${BY_OWNERSHIP}`);
        draft.unread = index.kind;
        continue;
      }
      draft.warnings.push(...index.warnings);
      draft.namespace = index.namespace;
      draft.readRelease = () => (fresh ? Promise.resolve(fresh) : this.#read(release));
      for (const [identity, ref] of index.refs) {
        const marks = traces.get(identity)?.release;
        const isNamed = marks?.name === release.unit.name && marks.namespace === index.namespace;
        if (isNamed || !owners.has(identity))
          owners.set(identity, { draft, ref: index.exempt.has(identity) ? null : ref });
      }
    }
    for (const [identity, { draft, ref }] of owners) {
      if (this.holdings.isTaken(identity)) draft.wasEmptied = true;
      else if (ref && this.inventory.covers(ref.namespace ?? draft.namespace ?? null)) draft.refs.push(ref);
    }
    return new Set(owners.keys());
  }

  async #index(
    release: Release,
    known: Map<string, Index>,
    indexes: Map<string, Index>,
  ): Promise<{ release: Release; index: Index; fresh?: ReadRelease }> {
    const key = keyOfUnit(release.unit) + release.state.stamp;
    const before = known.get(key);
    const fresh = before ? undefined : await this.#read(release);
    const index = before ?? indexOf(fresh as ReadRelease);
    if (index.kind !== "failed") indexes.set(key, index);
    return { release, index, fresh };
  }

  async #read(release: Release): Promise<ReadRelease> {
    await this.#slots.acquire();
    return readRelease(this.cluster, release).finally(() => this.#slots.release());
  }

  /** For an object that no release's manifest has. Null if nothing accounts for it. */
  #homeOf(identity: string, trace: Trace, drafts: Map<string, Draft>, gaps: Gap[]): Home | null {
    const { home, release, applier, lastApplied } = trace;
    if (!home) {
      const held = this.holdings.heldAt(identity);
      return held && stillSpeaksFor(held.manifest, trace) ? held.home : null;
    }
    if (!release || lastApplied || !isHelm(applier?.manager ?? "")) return home;
    // Helm wrote it. If its records can be read, it is one that Helm has let go of, or is only just making.
    const unit = { kind: "release", ...release } as const;
    const draft = drafts.get(keyOfUnit(unit));
    const isHidden = draft?.records ? draft.unread !== undefined : hidesRecords(gaps, release.namespace);
    return isHidden || (!draft?.records && !this.inventory.covers(release.namespace))
      ? { deployer: home.deployer, unit }
      : null;
  }
}

export function hidesRecords(gaps: readonly Gap[], namespace: string, kind: ReleaseState["kind"] = "Secret"): boolean {
  return gaps.some((gap) => hides(gap, { ...recordResource(kind), namespace }));
}

function indexOf(read: ReadRelease): Index {
  if (read.kind !== "read") return read;
  const { namespace, warnings, objects } = read;
  const index: Indexed = { kind: "read", namespace, warnings, refs: new Map(), exempt: new Set() };
  for (const [identity, { ref, manifest }] of objects) {
    index.refs.set(identity, ref);
    const marks = ["labels", "annotations"].map((map) => textAt(manifest.metadata, map, FLUX_EXEMPTION));
    if (marks.some((mark) => mark?.toLowerCase() === "disabled")) index.exempt.add(identity);
  }
  return index;
}

function finished(draft: Draft, excuses: Excuses): Group {
  const { rules, warnings: more } = excuses.rulesFor(draft.unit, draft.refs);
  const warnings = [...draft.warnings, ...more];
  const objects = draft.readRelease
    ? draft.refs.map(identityOf)
    : draft.traces.map(({ uid, lastApplied, applier }) => `${uid} ${lastApplied?.stamp ?? ""} ${applier?.stamp ?? ""}`);
  const signature = hash("sha256", printJson([draft.deployer, draft.records?.stamp, rules, warnings, objects.sort()]));
  return { ...draft, rules, warnings, signature };
}
