import type { Inputs } from "./inputs";
import { notAllowed } from "./remote-error";

export * from "./remote-error";

/**
 * How a recipe gets what lies outside its folder, since renderers have no network. It may be asked while preparing or
 * while rendering: whoever provides it remembers each answer, and renders again when one would differ.
 * Each call fails with a `RemoteError`.
 */
export interface Remotes {
  chart(wanted: WantedChart): Promise<RemoteChart>;
  repository(wanted: WantedRepository): Promise<RemoteRepository>;
  artifact(wanted: WantedArtifact): Promise<RemoteArtifact>;
  file(url: string): Promise<Buffer>;
  /** Whether the address is that of the repository being rendered, however it is spelt (HTTPS or SSH, with `.git`). */
  isOwn(url: string): boolean;
}

export interface WantedChart {
  /** A chart repository, or `oci://host/path`, to which the name is added. */
  url: string;
  name: string;
  /** Exact, a range as Helm writes them, or in a registry `sha256:…`. The newest release unless given. */
  version?: string;
}

export interface WantedRepository {
  url: string;
  /** A branch, a tag, `refs/…` or a full commit hash. The default branch unless given. */
  ref?: string;
  /** A range. The highest tag within it wins over `ref`. */
  semver?: string;
}

/** As in Flux's OCIRepository: `digest` wins over `semver`, and that over `tag`, which is `latest` unless given. */
export interface WantedArtifact {
  /** `oci://host/path/name` */
  url: string;
  tag?: string;
  semver?: string;
  /** A regular expression that the tags for `semver` must match. */
  semverFilter?: string;
  digest?: string;
  /** Of the layer to read. The first layer unless given. */
  mediaType?: string;
}

interface Files {
  /** A new reader each time, whose root is the top of the files. It can be read until the rendering has ended. */
  open(): Promise<Inputs>;
}

/** Its root holds Chart.yaml. */
export interface RemoteChart extends Files {
  version: string;
  /** `sha256:…`, of the archive or, in a registry, of the manifest. */
  digest: string;
  /** The packed chart, as it would lie in charts/. */
  archive: Buffer;
}

export interface RemoteRepository extends Files {
  commit: string;
  /** The full name of the ref that was read, or the commit if that was asked for. */
  ref: string;
}

/** If the layer is a chart, the root holds Chart.yaml. */
export interface RemoteArtifact extends Files {
  /** `sha256:…`, of the manifest. */
  digest: string;
  tag: string | undefined;
}

const refuse = ({ url }: { url: string }): Promise<never> => Promise.reject(notAllowed([url]));

/** For a rendering that was given no way to fetch. */
export const NO_REMOTES: Remotes = {
  chart: refuse,
  repository: refuse,
  artifact: refuse,
  file: (url) => refuse({ url }),
  isOwn: () => false,
};
