import type { Identity, Source, SourceSettings } from "../api/contract";
import { ApiError } from "../api/error";
import { mayEverywhere } from "../api/may";
import { refuseIf } from "../api/requirement";
import { whyNotManageSources, whyNotThroughout } from "../api/source-rights";
import type { Json } from "../manifest/json";
import { canonicalJson } from "../manifest/json-text";
import { withinScope } from "../store/scope";
import { findSource } from "../store/sources";
import type { Reader } from "../store/store";

/** Settings that cannot take a source anywhere new. Any other, even one added later, needs a wider admin. */
const TUNING = ["rules", "adopt", "prune", "mode", "namespace"];
/** Settings that stay within one cluster. The rest read the server's folders, or use its credentials. */
const REACH = ["cluster", "confine", "serviceAccount"];
const NOT_SETTINGS = ["name", "keptRules", "declaredIn", "revisionId", "checkedAt", "lastError"];

/** Refuses a change by which a limited admin would gain anything. */
export async function checkSourceChange(
  reader: Reader,
  caller: Identity,
  name: string,
  settings: SourceSettings,
): Promise<void> {
  if (mayEverywhere(caller, "admin")) return;
  const before = await findSource(withinScope(reader, caller.grants), name);
  const cluster = settings.cluster ?? before?.cluster;
  if (cluster === undefined)
    throw new ApiError("forbidden", "Your admin role is limited, so name the source's `cluster`.");

  const changed = differences(before ?? { type: "push" }, { ...settings, cluster }).filter(
    (key) => !TUNING.includes(key),
  );
  if (before) refuseIf(whyNotThroughout(caller, "admin", before));
  if (changed.length > 0)
    refuseIf(whyNotManageSources(caller, cluster) ?? whyNotManageSources(caller, before?.cluster));
  if (
    changed.some((key) => !REACH.includes(key)) ||
    (changed.length > 0 && settings.type !== "push" && cluster !== before?.cluster)
  )
    throw new ApiError("forbidden", "Choosing where a source is read from needs the admin role with no limit.");
  if (!before && (await findSource(reader, name))) throw new ApiError("forbidden", "That name is not available.");
}

export function checkSourceRemoval(caller: Identity, { cluster }: Source): void {
  refuseIf(whyNotManageSources(caller, cluster));
}

function differences(before: object, after: object): string[] {
  const [old, next] = [
    new Map<string, unknown>(Object.entries(before)),
    new Map<string, unknown>(Object.entries(after)),
  ];
  const text = (value: unknown): string => canonicalJson((value ?? null) as Json);
  return [...new Set([...old.keys(), ...next.keys()])].filter(
    (key) => !NOT_SETTINGS.includes(key) && text(old.get(key)) !== text(next.get(key)),
  );
}
