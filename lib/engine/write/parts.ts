import { conventionFor } from "../../kinds/conventions";
import { tierOf } from "../../kinds/write-order";
import { groupBy } from "../../manifest/group-by";
import { groupKindOf, type KubeObject } from "../../manifest/identity";
import { waveOf } from "../../plan";
import { CRD } from "../../sources/placement";
import type { DueWrite } from "../../store/writes";

/** `manifest` is null if no source holds the object any more. */
type Batched = DueWrite & { manifest: KubeObject | null };

export type Part =
  /** These need nothing of each other, so they are written at the same time. */
  | { kind: "write"; writes: DueWrite[] }
  /** Until the cluster serves the kinds that these CRDs define. */
  | { kind: "wait-for-kinds"; definitions: DueWrite[] };

/**
 * Orders the writes of one step by kind, so that each part may need the ones before it. Deletes follow, the other way
 * round. A step writes one wave, so only deletes and drift that is put back have several here.
 */
export function partsOf(batch: readonly Batched[]): Part[] {
  const deletes = batch.filter((due) => due.deletes);
  const groups = [
    ...inOrder(batch.filter((due) => !due.deletes)),
    ...inOrder(deletes.filter((due) => !isPrunedLast(due))).reverse(),
    ...inOrder(deletes.filter(isPrunedLast)).reverse(),
  ];
  return groups.flatMap((writes) => {
    const parts: Part[] = [{ kind: "write", writes }];
    const definitions = writes.filter((due) => !due.deletes && groupKindOf(due.ref) === CRD);
    if (definitions.length > 0) parts.push({ kind: "wait-for-kinds", definitions });
    return parts;
  });
}

function inOrder(writes: readonly Batched[]): Batched[][] {
  const groups = groupBy(writes, ({ manifest, ref }) => `${waveOf(manifest)} ${tierOf(ref)}`);
  return [...groups.values()].sort(
    ([a], [b]) => waveOf(a.manifest) - waveOf(b.manifest) || tierOf(a.ref) - tierOf(b.ref),
  );
}

function isPrunedLast({ manifest }: Batched): boolean {
  return conventionFor(["prune-last"], manifest) !== null;
}
