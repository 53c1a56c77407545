import type { Cluster } from "../cluster/cluster";
import { canonicalJson, parseJson, printJson } from "../manifest/json-text";
import { ManifestError, type Manifest } from "../manifest/parse";
import { ApiError, FetchError } from "../model/error";
import type { Commit, FetchedSettings, RevisionFlag, SourceSettings } from "../model/records";
import { isFetched } from "../model/source-types";
import { heldManifests } from "../store/loads";
import type { ValueTrace } from "../store/value-traces";
import type { LoadedRelease } from "../store/releases";
import type { Store } from "../store/store";
import { whyOutside } from "./reach";
import type { Fetcher } from "./remotes/fetcher";
import type { Visit, VisitOptions } from "./remotes/visit";
import { RenderMemory } from "./render/memory";
import type { ClusterAccess, Rendered } from "./render/recipe";
import { fetchingModuleOf, fetchSource } from "./types";
import { renderSettingsOf, type FetchOptions, type Provenance } from "./types/module";

/** A source's desired state, however it came. */
export interface Load extends Provenance {
  manifests: readonly Manifest[];
  inputsHash: string | null;
  release?: LoadedRelease | undefined;
  trace?: ValueTrace | undefined;
  /** Makes it a revision of its own even if its manifests are the last one's, unless this is the same too. */
  edition?: string | undefined;
  /** For a rollback, what it cannot undo. */
  cautions?: RevisionFlag[];
}

export interface Loaded {
  /** Undefined if the inputs are those that were `known`, which are then not rendered again. */
  load?: Load;
  /** Spares the next load whatever has not changed. */
  last:
    (FetchOptions["last"] & Pick<Rendered, "stillHolds"> & Pick<Visit, "asked"> & { inputsHash: string }) | undefined;
  /** The hash of the commit that was read, if one was. */
  commit?: string;
}

interface LoadOptions
  extends Pick<FetchOptions, "declared" | "since" | "onRead" | "onOpen">, Pick<VisitOptions, "onStep"> {
  /** How old a server's answer may be, as a `performance.now()`. Unless given, each is asked afresh. */
  askedSince?: number;
  last?: Loaded["last"];
  /** The hash of the inputs of the revision that is held. */
  known?: string | null;
}

/** The same for settings that fetch and render the same. */
export function fetchingKey(settings: SourceSettings): string {
  if (!isFetched(settings)) return "";
  const type = fetchingModuleOf(settings);
  const own = { ...type.addressOf(settings), ...type.credentialsOf?.(settings) };
  return canonicalJson(parseJson(printJson({ ...own, ...renderSettingsOf(settings) })));
}

/** If not, the commits that the source has loaded say nothing of who wrote the files that it reads now. */
export function hasSameHistory(a: SourceSettings, b: SourceSettings): boolean {
  const [before, now] = [a, b].map((each) => (isFetched(each) ? fetchingModuleOf(each).historyOf?.(each) : undefined));
  return before !== undefined && before === now;
}

/** An error about a commit's files, with the commit. */
export function naming(commit: Commit | undefined, error: string): string {
  return commit ? `${error} (In commit ${commit.hash.slice(0, 7)}, by ${commit.author}.)` : error;
}

/** Gets the manifests of fetched sources. What the source's owner can mend fails as an `ApiError`. */
export class Loader {
  readonly #memory = new RenderMemory();

  constructor(
    private readonly store: Store,
    private readonly cluster: Cluster,
    private readonly fetcher: Fetcher,
    private readonly signal: AbortSignal,
  ) {}

  async load(name: string, settings: FetchedSettings, given: LoadOptions): Promise<Loaded> {
    const { known, last: before, askedSince: since = performance.now(), onStep, ...options } = given;
    const { fetcher, signal } = this;
    const home = "url" in settings ? { url: settings.url, credential: settings.credential } : undefined;
    const visiting = { home, since, signal, onStep };
    let tried: Commit | undefined;
    try {
      const holds = before && (await fetcher.visit(visiting, (visit) => visit.confirms(before.asked)));
      const current = holds && (await before.stillHolds?.()) !== false ? before : undefined;
      const cluster = this.clusterFor(name, settings);
      return await fetcher.visit(visiting, async (visit) => {
        const { access } = fetcher;
        const fetched = await fetchSource(settings, {
          ...options,
          isRelease: settings.mode === "apply",
          name,
          access,
          visit,
          signal,
          cluster,
          last: current,
          onCommit: (commit) => (tried = commit),
        });
        if ("unchanged" in fetched)
          return { last: current && { ...current, reading: fetched.reading }, commit: fetched.reading?.commit };
        const { renderer, stamp, reading, provenance } = fetched;
        const commit = fetched.commit?.hash;
        const inputsHash = this.store.vault.hash(`${settings.type} ${fetched.key}`);
        const { asked } = visit;
        // Others read the cluster or remotes as they render, so only a rendering that still holds can stand for them.
        const isOfFilesAlone = renderer === "plain" || renderer === "kustomize";
        if (inputsHash === known && isOfFilesAlone) return { last: { stamp, reading, inputsHash, asked }, commit };
        if (inputsHash === known && current?.inputsHash === known)
          return { last: { ...current, stamp, reading, asked: new Map([...current.asked, ...asked]) }, commit };

        onStep?.("Rendering");
        const { manifests, release, trace, stillHolds } = await fetched.render();
        const { pins } = visit;
        const origin = { ...provenance.origin, ...(pins.length > 0 && { remotes: pins }) };
        // Another version of a chart is a new revision even if it gives the same objects, so that the record stays true.
        const edition = pins.flatMap(({ type, digest }) => (type === "chart" ? digest : [])).join();
        const load = { manifests, release, trace, inputsHash, edition, ...provenance, origin };
        return { last: { stamp, reading, inputsHash, stillHolds, asked }, commit, load };
      });
    } catch (error) {
      if (error instanceof FetchError || error instanceof ManifestError)
        throw new ApiError("invalid-manifest", naming(tried, error.message));
      throw error;
    }
  }

  /** Renderings are remembered apart for each `reader`. */
  clusterFor(name: string, { serviceAccount, confine }: FetchedSettings, reader = ""): ClusterAccess {
    return {
      get: (path, accept) => this.cluster.actingAs(serviceAccount).get(path, accept),
      reaches: (objects) => whyOutside(confine, { ...objects, name: "" }) === null,
      held: () => heldManifests(this.store, name, this.cluster.name),
      name: this.cluster.name,
      remember: this.#memory.for(printJson([name, serviceAccount, confine, reader])),
    };
  }
}
