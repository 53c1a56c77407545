import { identityOf, type KubeObject, type ObjectRef } from "../../manifest/identity";
import { equal, omit, type Json } from "../../manifest/json";
import { PROVENANCE } from "../../manifest/provenance";
import { foldStringData } from "../../manifest/secret";
import { withStandingValues } from "../../plan";
import { decodeRecord } from "../../sources/helm-records";
import { placedAt, placeOf } from "../../sources/placement";
import type { Member } from "../../store/progress";
import type { StoredSource } from "../../store/sources";
import type { Context } from "../context";
import { recordsWithinReach } from "./clearance";
import type { ReleaseName } from "./records";

/** Of the changes to objects that Driftgate has never seen in sync, those whose manifest is the one that Helm deployed. */
export async function driftAmong(
  context: Context,
  source: StoredSource,
  release: ReleaseName,
  changes: readonly Member[],
): Promise<Member[]> {
  const unseen = changes.flatMap((change) => {
    const entry = context.registry.get(change.objectId);
    return entry?.previous === null && change.verdict !== "delete" ? [{ change, manifest: entry.wanted.manifest }] : [];
  });
  const records = unseen.length > 0 ? await recordsWithinReach(context, source, release) : null;
  if (records?.kind !== "found") return [];
  const deployed = records.heads.find(({ status }) => status === "deployed");
  const objects = (deployed && (await decodeRecord(records.storedIn, deployed.record)))?.objects ?? [];
  // A record does not tell which of its kinds have a namespace.
  const recorded = new Map(
    objects.flatMap((object) =>
      [true, false].map((it) => [identityOf(placeOf(object, release.namespace, it)), foldStringData(object)] as const),
    ),
  );
  return unseen.flatMap(({ change, manifest }) => {
    const known = recorded.get(identityOf(change.ref));
    if (!known) return [];
    const standing = withStandingValues(manifest, known).manifest;
    return equal(contentOf(standing, change.ref), contentOf(known, change.ref)) ? [change] : [];
  });
}

function contentOf(manifest: KubeObject, ref: ObjectRef): Json {
  return omit(foldStringData(placedAt(manifest, ref)), [PROVENANCE]);
}
