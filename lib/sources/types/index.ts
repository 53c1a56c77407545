import type { FetchedSettings, SourceSettings } from "../../model/records";
import type { SourceType } from "../../model/source-types";
import { chart } from "./chart";
import { directory } from "./directory";
import { gate } from "./gate";
import { git } from "./git";
import type { Fetched, FetchingModule, FetchOptions, SourceModule, Unchanged } from "./module";

type ModuleFor<Settings extends SourceSettings> = Settings extends FetchedSettings
  ? FetchingModule<Settings>
  : SourceModule<Settings>;

/** A type of `SOURCE_TYPES` that is missing here does not compile, nor does a fetched one that cannot fetch. */
const MODULES: { [Type in SourceType]: ModuleFor<Extract<SourceSettings, { type: Type }>> } = {
  git,
  chart,
  directory,
  // It needs no hook: push.ts only reads what is sent to it.
  push: {},
  gate,
  // lib/discovery keeps these.
  discovered: {},
};

export function moduleOf({ type }: SourceSettings): SourceModule<SourceSettings> {
  return MODULES[type];
}

export function fetchingModuleOf({ type }: FetchedSettings): FetchingModule<FetchedSettings> {
  return MODULES[type];
}

export function fetchSource(settings: FetchedSettings, options: FetchOptions): Promise<Fetched | Unchanged> {
  return fetchingModuleOf(settings).fetch(settings, options);
}
