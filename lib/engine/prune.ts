import { NEVER_RECREATED } from "../kinds/recreation";
import { describeRef, groupKindOf, refOf, type KubeObject } from "../manifest/identity";
import { whyKept } from "../plan/conventions";
import type { WantedObject } from "../plan/impacts/deletion";
import { planDeletion } from "../plan/plan-deletion";
import { shapeOfKind } from "../plan/shape";
import { definitionIn } from "../sources/definitions";
import type { Context } from "./context";
import type { Comparison } from "./compare";
import type { Entry, Registry } from "./registry";
import { uidOf } from "./situation";

/** Plans a delete, with the cluster answering by a dry run. Null if the object went or was replaced meanwhile. */
export async function compareDropped(
  { cluster, registry }: Context,
  entry: Entry,
  observed: KubeObject,
): Promise<Comparison | null> {
  const answer = await cluster.delete(refOf(observed), { uid: uidOf(observed) }, { dryRun: true });
  if (answer.kind === "refused" && [404, 409].includes(answer.code)) return null;
  const contents = groupKindOf(observed) in NEVER_RECREATED ? await cluster.countContents(observed) : null;
  const wanted = contents ? wantedWithin(registry, entry, observed) : [];
  const resolution = await cluster.resolve(observed);
  const shape = shapeOfKind(resolution.kind === "served" ? resolution.openApi : null, observed);
  const manifests = [entry.wanted.manifest, entry.previous?.manifest ?? null];
  const planned = planDeletion({
    observed,
    shape,
    answer,
    contents,
    wanted,
    wasInSync: entry.previous !== null,
    manifests,
  });
  return { planned, answers: new Set([answer.kind]) };
}

function wantedWithin(registry: Registry, entry: Entry, holder: KubeObject): WantedObject[] {
  const kind = definitionIn(holder)?.groupKind;
  return registry
    .all()
    .map(({ wanted }) => wanted)
    .filter(({ ref }) => (kind === undefined ? ref.namespace === holder.metadata.name : groupKindOf(ref) === kind))
    .filter(({ claim, manifest }) => claim !== null || whyKept(manifest, null) !== null)
    .map(({ ref, source }) => ({ name: describeRef(ref), isOwn: source.name === entry.wanted.source.name }));
}
