import type { Cluster } from "../../cluster/cluster";
import type { KubeObject } from "../../manifest/identity";
import { generatedNamesIn, planReplacement, stemOf } from "../../plan";
import type { Plan } from "../../plan/types";
import type { Wanted } from "./entry";
import type { Registry } from "./registry";

/** Each costs a read. */
const MOST_ASKED = 3;

/**
 * Compares a new object whose name Kustomize generated with the one that it takes over from. That is the one which
 * its users still name in the cluster, or else one that has left the source. Undefined if there is none.
 */
export async function compareWithReplaced(
  cluster: Cluster,
  registry: Registry,
  { ref, source }: Wanted,
  desired: KubeObject,
): Promise<Plan | undefined> {
  const stem = stemOf(ref);
  if (stem === null) return undefined;
  const isEarlier = (name: string): boolean => name !== ref.name && stemOf({ kind: ref.kind, name }) === stem;
  const neighbours = registry
    .inSource(source.name)
    .map(({ wanted }) => wanted)
    .filter((other) => other.ref.namespace === ref.namespace && other.ref.name !== ref.name);
  const users = neighbours.filter(
    ({ claim, manifest }) => claim !== null && generatedNamesIn(manifest).includes(ref.name),
  );
  const namesakes = neighbours.filter((other) => other.ref.kind === ref.kind && isEarlier(other.ref.name));

  const reads = await Promise.all(users.slice(0, MOST_ASKED).map((user) => cluster.read(user.ref)));
  const inUse = reads.flatMap((read) => (read.kind === "found" ? generatedNamesIn(read.object) : []));
  const dropped = namesakes.filter(({ claim }) => claim === null).map((other) => other.ref.name);
  // With several gone from the source, nothing says which was the last.
  const names = new Set([...inUse.filter(isEarlier), ...(dropped.length === 1 ? dropped : [])]);
  for (const name of [...names].slice(0, MOST_ASKED)) {
    const read = await cluster.read({ ...ref, name });
    const held = namesakes.find((other) => other.ref.name === name);
    if (read.kind === "found" && !held?.claim) return planReplacement(desired, read.object, held?.manifest ?? null);
  }
  return undefined;
}
