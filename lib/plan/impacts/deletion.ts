import { DATA_HOLDERS, NEVER_RECREATED } from "../../kinds/recreation";
import { groupKindOf, type KubeObject } from "../../manifest/identity";
import { listAt } from "../../manifest/json";
import { keyText } from "../../manifest/json-text";
import { listOf, plural } from "../../text/wording";
import type { Impact } from "../types";
import { dataLossesOnDelete, managedLosses } from "./loss";

/** What the cluster would delete along with a namespace or a CRD. Kinds are `Kind.group`. */
export interface Contents {
  counts: { kind: string; count: number }[];
  /** The kinds or API groups that could not be listed. */
  unlisted: string[];
}

/** One of the contents that a source holds, or has marked to be kept. */
export interface WantedObject {
  name: string;
  /** Whether that is the source which proposes the delete. */
  isOwn: boolean;
}

export function deletionImpacts(
  object: KubeObject,
  contents: Contents | null,
  wanted: readonly WantedObject[],
): Impact[] {
  const impacts = [...dataLossesOnDelete(object), ...managedLosses(object)];
  const add = (kind: Impact["kind"], message: string, paths: string[] = []): unknown =>
    impacts.push({ kind, message, paths });

  add("delete", "The object is deleted, with any objects that it owns.");
  if (contents) add("deletes-contents", describeContents(object, contents));
  if (wanted.length > 0)
    add("deletes-wanted", `That includes what a source holds or keeps: ${describeWanted(wanted)}.`);
  if (contents?.counts.some(({ kind }) => kind in DATA_HOLDERS))
    add("data-loss", "Data may be lost. Its claims' volumes are deleted, unless their policy is Retain.");
  const finalizers = listAt(object.metadata, "finalizers").map(keyText);
  if (finalizers.length > 0)
    add("finalizer", `It goes only once it is released by ${listOf(finalizers)}.`, ["metadata.finalizers"]);
  return impacts;
}

/** Other sources' objects are only counted, since those who review this source may not be allowed to view them. */
function describeWanted(wanted: readonly WantedObject[]): string {
  const own = wanted.flatMap(({ name, isOwn }) => (isOwn ? name : [])).sort();
  const others = wanted.length - own.length;
  return listOf([...(others > 0 ? [`${plural(others, "object")} of other sources`] : []), ...own]);
}

function describeContents(object: KubeObject, { counts, unlisted }: Contents): string {
  const found = counts.map(({ kind, count }) => `${count} ${kind}`);
  const lead = `It takes along ${NEVER_RECREATED[groupKindOf(object)] ?? "its contents"}`;
  if (unlisted.length === 0)
    return found.length > 0 ? `${lead}: ${listOf(found, Infinity)}.` : `${lead}, and the cluster has none now.`;
  const atLeast = found.length > 0 ? `: at least ${listOf(found, Infinity)}` : "";
  return `${lead}${atLeast}. There may be more, because ${listOf(unlisted)} could not be listed.`;
}
