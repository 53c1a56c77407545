import type { KubeObject } from "../../manifest/identity";
import { conventionFor } from "../../kinds/conventions";
import { helmAsDeployer, withMarks, type Deployer } from "../../plan";
import type { Entry, Wanted } from "./entry";

/** The manifest of a missing object, with the marks by which its deployer will recognise it. */
export function asDeployed(entry: Entry, wanted: Wanted, manifest: KubeObject): KubeObject {
  return withMarks(manifest, marksFor(entry, wanted));
}

function marksFor({ deployer }: Entry, { release, manifest }: Wanted): Deployer {
  if (isHook(manifest)) return {};
  const helm = release && helmAsDeployer(release);
  if (!helm) return deployer ?? {};
  return {
    labels: { ...deployer?.labels, ...helm.labels },
    annotations: { ...deployer?.annotations, ...helm.annotations },
  };
}

/**
 * The field manager that is to own what Driftgate writes of an object, if any is. A new object goes to the one that
 * applies the rest of its source, which `ofSource` finds.
 */
export async function heirOf(
  { deployer }: Entry,
  { release, manifest }: Wanted,
  isNew: boolean,
  ofSource: () => Promise<string | undefined>,
): Promise<string | undefined> {
  if (isHook(manifest)) return undefined;
  if (deployer?.manager !== undefined || !isNew) return deployer?.manager;
  return (await ofSource()) ?? (release && helmAsDeployer(release).manager);
}

/** Undefined unless all those that are applied server-side have the same. */
export function commonManager(entries: readonly Entry[]): string | undefined {
  const [manager, other] = new Set(entries.flatMap(({ deployer }) => deployer?.manager ?? []));
  return other === undefined ? manager : undefined;
}

function isHook(manifest: KubeObject): boolean {
  return conventionFor(["hook"], manifest) !== null;
}
