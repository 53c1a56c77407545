import type { Cluster } from "../cluster/cluster";
import type { FetchAccess } from "../config/credentials";
import { canonicalJson, parseJson, printJson } from "../manifest/json-text";
import { ManifestError, type Manifest } from "../manifest/parse";
import { ApiError } from "../model/error";
import type { FetchedSettings, Renderer, RevisionOrigin, SourceSettings } from "../model/records";
import { isFetched } from "../model/source-types";
import { UNKNOWN_AUTHORS } from "../model/why-not";
import type { Actor } from "../store/audit";
import { heldManifests } from "../store/loads";
import type { Store } from "../store/store";
import type { Submitter } from "../store/submissions";
import { FetchError } from "../model/error";
import { fetchSource, type FetchOptions } from "./fetcher";
import type { Author } from "./git/authors";
import { whyOutside } from "./reach";
import type { ClusterAccess, Rendered } from "./render/recipe";

/** A source's desired state, however it came. */
export interface Load {
  manifests: readonly Manifest[];
  origin: RevisionOrigin;
  by: Actor;
  /** Who else had a hand in a commit, or in those that came with it. */
  authors?: Submitter[];
  inputsHash: string | null;
}

export interface Loaded {
  /** Undefined if the inputs are those that were `known`, which are then not rendered again. */
  load?: Load & { origin: { renderer: Renderer } };
  /** Spares the next load whatever has not changed. */
  last: (FetchOptions["last"] & Pick<Rendered, "stillHolds"> & { inputsHash: string }) | undefined;
  /** The hash of the commit that was read, if one was. */
  commit?: string;
}

export interface LoadOptions extends Pick<FetchOptions, "declared" | "since" | "onRead"> {
  last?: Loaded["last"];
  /** The hash of the inputs of the revision that is held. */
  known?: string | null;
}

/** The same for settings that fetch and render the same. */
export function fetchingKey(settings: SourceSettings): string {
  if (!isFetched(settings)) return "";
  const { path, renderer, helm, exclude, namespace } = settings;
  const { url, ref, credential, webhook } =
    settings.type === "git" ? settings : ({} as Partial<Record<string, string>>);
  return canonicalJson(
    parseJson(printJson({ path, renderer, helm, exclude, namespace, url, ref, credential, webhook })),
  );
}

export function asSubmitter({ name, email }: Author): Submitter {
  return { person: `git:${email}`, name, email };
}

/** Gets the manifests of directory and git sources. What the source's owner can mend fails as an `ApiError`. */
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
      const fetched = await fetchSource(settings, { ...options, name, access, signal, cluster, last: current });
      if (fetched === null) return { last: current };
      const { renderer, commit, authors, stamp } = fetched;
      const inputsHash = this.store.vault.hash(`${settings.type} ${fetched.key}`);
      // A chart's files are not all of its inputs, so only a rendering that still holds can stand for it.
      if (inputsHash === known && (renderer !== "helm" || current?.inputsHash === known))
        return { last: { ...current, stamp, inputsHash }, commit: commit?.hash };
      const { manifests, stillHolds } = await fetched.render();
      const last = { stamp, inputsHash, stillHolds };
      if (!commit)
        return { last, load: { manifests, inputsHash, by: "its folder", origin: { type: "directory", renderer } } };
      const { email, ...shown } = commit;
      const people = {
        by: asSubmitter({ name: commit.author, email }),
        authors: authors === null ? [UNKNOWN_AUTHORS] : authors?.map(asSubmitter),
      };
      const origin = { type: "git", renderer, commit: shown } as const;
      return { last, commit: commit.hash, load: { manifests, inputsHash, origin, ...people } };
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
