import type { Cluster } from "../cluster/cluster";
import type { FetchAccess } from "../config/credentials";
import { canonicalJson, parseJson, printJson } from "../manifest/json-text";
import { ManifestError, type Manifest } from "../manifest/parse";
import { ApiError, FetchError } from "../model/error";
import type { FetchedSettings, RevisionFlag, SourceSettings } from "../model/records";
import { isFetched } from "../model/source-types";
import { heldManifests } from "../store/loads";
import type { LoadedRelease } from "../store/releases";
import type { Store } from "../store/store";
import { whyOutside } from "./reach";
import type { ClusterAccess, Rendered } from "./render/recipe";
import { fetchingModuleOf, fetchSource } from "./types";
import type { FetchOptions, Provenance } from "./types/module";

/** A source's desired state, however it came. */
export interface Load extends Provenance {
  manifests: readonly Manifest[];
  inputsHash: string | null;
  release?: LoadedRelease | undefined;
  /** Makes it a revision of its own even if its manifests are the last one's, unless this is the same too. */
  edition?: string | undefined;
  /** For a rollback, what it cannot undo. */
  cautions?: RevisionFlag[];
}

export interface Loaded {
  /** Undefined if the inputs are those that were `known`, which are then not rendered again. */
  load?: Load;
  /** Spares the next load whatever has not changed. */
  last: (FetchOptions["last"] & Pick<Rendered, "stillHolds"> & { inputsHash: string }) | undefined;
  /** The hash of the commit that was read, if one was. */
  commit?: string;
}

interface LoadOptions extends Pick<FetchOptions, "declared" | "since" | "onRead"> {
  last?: Loaded["last"];
  /** The hash of the inputs of the revision that is held. */
  known?: string | null;
}

/** The same for settings that fetch and render the same. */
export function fetchingKey(settings: SourceSettings): string {
  if (!isFetched(settings)) return "";
  const { renderer, helm, exclude, namespace } = settings;
  const type = fetchingModuleOf(settings);
  const own = { ...type.addressOf(settings), ...type.credentialsOf?.(settings) };
  return canonicalJson(parseJson(printJson({ ...own, renderer, helm, exclude, namespace })));
}

/** If not, the commits that the source has loaded say nothing of who wrote the files that it reads now. */
export function hasSameHistory(a: SourceSettings, b: SourceSettings): boolean {
  const [before, now] = [a, b].map((each) => (isFetched(each) ? fetchingModuleOf(each).historyOf?.(each) : undefined));
  return before !== undefined && before === now;
}

/** Gets the manifests of fetched sources. What the source's owner can mend fails as an `ApiError`. */
export class Loader {
  constructor(
    private readonly store: Store,
    private readonly cluster: Cluster,
    private readonly access: FetchAccess,
    private readonly signal: AbortSignal,
  ) {}

  async load(
    name: string,
    settings: FetchedSettings,
    { known, last: before, ...options }: LoadOptions,
  ): Promise<Loaded> {
    const { access, signal } = this;
    try {
      const current = (await before?.stillHolds?.()) === false ? undefined : before;
      const cluster = this.#clusterFor(name, settings);
      const fetched = await fetchSource(settings, {
        ...options,
        isRelease: settings.mode === "apply",
        name,
        access,
        signal,
        cluster,
        last: current,
      });
      if (fetched === null) return { last: current };
      const { renderer, commit, provenance, stamp } = fetched;
      const inputsHash = this.store.vault.hash(`${settings.type} ${fetched.key}`);
      // A chart's files are not all of its inputs, so only a rendering that still holds can stand for it.
      if (inputsHash === known && (["plain", "kustomize"].includes(renderer) || current?.inputsHash === known))
        return { last: { ...current, stamp, inputsHash }, commit: commit?.hash };
      const { manifests, release, stillHolds } = await fetched.render();
      const last = { stamp, inputsHash, stillHolds };
      return { last, commit: commit?.hash, load: { manifests, release, inputsHash, ...provenance } };
    } catch (error) {
      if (error instanceof FetchError || error instanceof ManifestError)
        throw new ApiError("invalid-manifest", error.message);
      throw error;
    }
  }

  #clusterFor(name: string, { serviceAccount, confine }: FetchedSettings): ClusterAccess {
    return {
      get: (path, accept) => this.cluster.actingAs(serviceAccount).get(path, accept),
      reaches: (objects) => whyOutside(confine, { ...objects, name: "" }) === null,
      held: () => heldManifests(this.store, name, this.cluster.name),
    };
  }
}
