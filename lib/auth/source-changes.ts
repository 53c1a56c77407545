import type { Identity, Source, SourceSettings } from "../api/contract";
import { ApiError } from "../api/error";
import { mayEverywhere } from "../api/may";
import { refuseIf } from "../api/requirement";
import { whyNotChangeSource, whyNotManageSources } from "../api/source-rights";
import { withinScope } from "../store/scope";
import { findSource } from "../store/sources";
import type { Reader } from "../store/store";

/** Refuses a change by which a limited admin would gain anything. */
export async function checkSourceChange(
  reader: Reader,
  caller: Identity,
  name: string,
  settings: SourceSettings,
): Promise<void> {
  if (mayEverywhere(caller, "admin")) return;
  const before = await findSource(withinScope(reader, caller.grants), name);
  refuseIf(whyNotChangeSource(caller, before, settings));
  if (!before && (await findSource(reader, name))) throw new ApiError("forbidden", "That name is not available.");
}

export function checkSourceRemoval(caller: Identity, { cluster }: Source): void {
  refuseIf(whyNotManageSources(caller, cluster));
}
