import type { KubeObject, ObjectRef } from "../../manifest/identity";
import type { JsonObject } from "../../manifest/json";
import type { Manifest } from "../../manifest/parse";
import type { HelmSettings, Renderer } from "../../model/records";
import type { ValueTrace } from "../../store/value-traces";
import type { LoadedRelease } from "../../store/releases";
import type { Remotes } from "./remotes";

/** An object that the source holds from an earlier rendering. */
export interface HeldManifest {
  ref: ObjectRef;
  file: string;
  manifest: KubeObject;
  /** As it was when last in sync. */
  previous: KubeObject | undefined;
}

export function manifestOf({ manifest, file }: HeldManifest): Manifest {
  return { object: manifest, origin: { file, document: 1, line: 1 } };
}

/** What a chart's rendering may know of its cluster. */
export interface ClusterAccess {
  /** One GET, with the source's own credentials. `code` is null where no answer came. */
  get: (
    path: string,
    accept?: string,
  ) => Promise<{ kind: "success"; body: JsonObject } | { kind: "failure"; code: number | null; message: string }>;
  /** Whether the source may read such objects. A null namespace is all of them, or none. */
  reaches: (objects: Omit<ObjectRef, "name">) => boolean;
  held: () => Promise<HeldManifest[]>;
  /** Set for a preview, to which a Secret that its source does not read looks missing. Says if this is one. */
  hidesSecret?: (ref: ObjectRef) => boolean;
  /** As Driftgate knows it. */
  name?: string;
  /** For the many renderings of a Flux or Argo CD folder. */
  remember?: Remember;
}

export interface RenderOptions {
  renderer?: Renderer;
  helm?: HelmSettings;
  /** Such as `--set=a=1`, which win over `helm`'s values. Unlike those, they keep a large number whole. */
  helmFlags?: string[];
  /** Undefined where there is no such setting to advise. */
  exclude?: string[];
  /** The folder as the settings name it, which stays the same when a link on the way to it is moved. */
  path?: string;
  /** The release's name, unless `helm` gives one. */
  name?: string;
  namespace?: string;
  /** Where Helm keeps the release's records, if not in `namespace`. */
  storageNamespace?: string;
  /** Set if the inputs are a commit. `refs` are the names by which Flux or Argo CD may ask for its branch. */
  checkout?: { refs: string[]; commit: string };
  /** Whether a chart's objects are to be written as a Helm release, for which there is more to learn. */
  isRelease?: boolean;
  /** Whether to find out which of `helm.values` reach a Secret. */
  tracesValues?: boolean;
  /** Needed only for a chart. */
  cluster?: ClusterAccess;
  /** Without it, nothing can be fetched. */
  remotes?: Remotes;
  signal?: AbortSignal;
}

/** A rendering whose files have been read. */
export interface Recipe {
  /** Whatever the result depends on beside the files. It may hold secrets. */
  parameters: unknown;
  render(): Promise<Rendered>;
}

export interface Rendered {
  manifests: Manifest[];
  release?: LoadedRelease | undefined;
  trace?: ValueTrace | undefined;
  /** Given if the cluster was read. Says whether it would still give the same answers. */
  stillHolds?: () => Promise<boolean>;
}

/** Gives an earlier rendering with this key if it still holds, and otherwise renders. */
export type Remember = (key: string, render: () => Promise<Rendered>) => Promise<Rendered>;

export const RENDER_SECONDS = 60;
