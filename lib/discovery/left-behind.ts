import type { Cluster } from "../cluster/cluster";
import { shownPartOf } from "../manifest/bookkeeping";
import { identityOf, type KubeObject, type ObjectRef } from "../manifest/identity";
import type { Unit } from "../model/records";
import { Finder } from "./finder";
import type { Group } from "./group";
import { Inventory, type Gap } from "./inventory";

export interface Successors {
  refs: ObjectRef[];
  release?: Pick<Unit, "name" | "namespace">;
  /** Also take all that a deployer applied to one of their namespaces, where nothing names a smaller set. */
  wholeNamespaces: boolean;
}

/** The live objects that were deployed together with these, and are no longer among them. */
export async function leftBehind(
  cluster: Cluster,
  { refs, release, wholeNamespaces }: Successors,
): Promise<{ objects: KubeObject[]; gaps: Gap[] }> {
  const inventory = new Inventory(cluster, {});
  await inventory.take();
  const { groups, gaps } = await new Finder(cluster, inventory).find();
  const wanted = new Set(refs.map(identityOf));
  function isReplaced({ unit, refs: held }: Group): boolean {
    if (unit.kind === "manager")
      return wholeNamespaces && refs.some(({ namespace }) => namespace === (unit.namespace ?? null));
    const isNamed = unit.kind === "release" && unit.name === release?.name && unit.namespace === release.namespace;
    return isNamed || held.some((ref) => wanted.has(identityOf(ref)));
  }

  const gone = groups.filter(isReplaced).flatMap((group) => group.refs.filter((ref) => !wanted.has(identityOf(ref))));
  const objects = await Promise.all(
    gone.map(async (ref) => {
      const read = await cluster.read(ref);
      if (read.kind === "failed") throw new Error(read.message);
      return read.kind === "found" ? [shownPartOf(read.object)] : [];
    }),
  );
  return { objects: objects.flat(), gaps };
}
