import type { HelmSettings, Renderer } from "../api/contract";
import type { Manifest } from "../manifest/parse";

/** What a chart sees as `.Capabilities`. */
export interface Capabilities {
  version: string;
  apiVersions: string[];
}

export interface RenderOptions {
  renderer?: Renderer;
  helm?: HelmSettings;
  /** Undefined where there is no such setting to advise. */
  exclude?: string[];
  /** The folder as the settings name it, which stays the same when a link on the way to it is moved. */
  path?: string;
  /** The release's name, unless `helm` gives one. */
  name?: string;
  namespace?: string;
  /** Asked only for a chart. */
  capabilities?: () => Promise<Capabilities>;
  signal?: AbortSignal;
}

/** A rendering whose files have been read. */
export interface Recipe {
  /** Whatever the result depends on beside the files. It may hold secrets. */
  parameters: unknown;
  render(): Promise<Manifest[]>;
}

export const RENDER_SECONDS = 60;
