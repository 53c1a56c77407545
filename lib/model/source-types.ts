import type { FetchedSettings } from "./records";

/** Apart from the contract, whose schemas must not load in a page. */
export function isFetched<Settings extends { type: string }>(
  settings: Settings,
): settings is Settings & { type: FetchedSettings["type"] } {
  return settings.type === "directory" || settings.type === "git";
}
