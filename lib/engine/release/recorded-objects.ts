import { isUtf8 } from "node:buffer";
import type { Cluster } from "../../cluster/cluster";
import { conventionFor } from "../../kinds/conventions";
import { describeRef, identityOf, type KubeObject } from "../../manifest/identity";
import { entriesAt, get, objectOf, omit, textAt } from "../../manifest/json";
import { isSecret } from "../../manifest/secret";
import { isDiscovered } from "../../model/source-types";
import { withStandingValues } from "../../plan";
import { isInRecordedManifest, type Templated } from "../../sources/helm-record-form";
import { placeOf } from "../../sources/placement";
import { whyOutside } from "../../sources/reach";
import { objectIdOf } from "../../store/desired";
import { heldManifests } from "../../store/loads";
import type { StoredSource } from "../../store/sources";
import { listOf } from "../../text/wording";
import type { Context } from "../context";
import { isBeingDeleted } from "../queue/situation";
import type { Obstacle, ReleaseName } from "./records";

/** With the live values in place of generated ones, or a rollback would write passwords that were never in use. */
export async function objectsAsWritten(
  { store, registry }: Context,
  source: StoredSource,
): Promise<Templated[] | Obstacle> {
  const written: Templated[] = [];
  const unwritten: string[] = [];
  for (const { ref, file, manifest, previous } of await heldManifests(store, source.name, source.cluster)) {
    if (!isInRecordedManifest({ object: manifest, file })) continue;
    const entry = registry.get(objectIdOf(source, ref));
    const read = await entry?.readWatched();
    if (read?.kind === "failed") return { kind: "wait", reason: read.message };
    // An approver may have skipped the step that had no plan for it.
    const hasNoPlan = entry?.verdict === "invalid" || entry?.verdict === "unknown";
    if (hasNoPlan && entry.previous?.hash !== entry.wanted.hash) unwritten.push(describeRef(ref));
    const live = read?.kind === "found" ? read.object : null;
    written.push({ file, object: sparingOthersKeys(withStandingValues(manifest, live, previous).manifest, live) });
  }
  if (unwritten.length === 0) return written;
  return {
    kind: "failed",
    reason: `Helm's record would not be true, since ${listOf(unwritten)} could not be written.`,
  };
}

/**
 * Rendering turns `stringData` into `data`. If the record had that, Helm 3's next upgrade would remove all of `data`,
 * with the keys that others have added.
 */
function sparingOthersKeys(object: KubeObject, live: KubeObject | null): KubeObject {
  if (!isSecret(object) || entriesAt(live, "data").every(([key]) => get(object, "data", key) !== undefined))
    return object;
  const values = entriesAt(object, "data").map(
    ([key]) => [key, Buffer.from(textAt(object, "data", key) ?? "", "base64")] as const,
  );
  if (!values.every(([, bytes]) => isUtf8(bytes))) return object;
  const stringData = objectOf(values.map(([key, bytes]) => [key, bytes.toString()]));
  return { ...omit(object, ["data"]), stringData } as unknown as KubeObject;
}

/**
 * Objects that the chart has dropped and that were not pruned. They stay in the record, since Helm refuses to roll back
 * over an object that it does not know, and would never remove it.
 */
export async function leftBehind(
  { registry }: Context,
  cluster: Cluster,
  { source, name, namespace }: ReleaseName & { source: StoredSource },
  recorded: readonly KubeObject[],
  written: readonly Templated[],
): Promise<KubeObject[] | Obstacle> {
  const held = new Set([
    ...written.map(({ object }) => identityOf(placeOf(object, namespace, true))),
    ...registry
      .all()
      .flatMap(({ wanted }) =>
        wanted.claim !== null && wanted.source.mode === "apply" && !isDiscovered(wanted.source)
          ? identityOf(wanted.ref)
          : [],
      ),
  ]);
  const left: KubeObject[] = [];
  for (const object of recorded.filter((each) => !held.has(identityOf(placeOf(each, namespace, true))))) {
    const resolution = await cluster.resolve(object);
    if (resolution.kind === "failed") return { kind: "wait", reason: resolution.message };
    if (resolution.kind === "unserved") continue;
    const ref = placeOf(object, namespace, resolution.namespaced);
    if (held.has(identityOf(ref)) || whyOutside(source.confine, ref) !== null) continue;
    const read = await cluster.read(ref);
    if (read.kind === "failed") return { kind: "wait", reason: read.message };
    if (read.kind === "missing" || isBeingDeleted(read.object)) continue;
    const isHelms = textAt(read.object.metadata, "annotations", "meta.helm.sh/release-name") === name;
    if (isHelms && conventionFor(["keep", "never-deleted"], object, read.object) === null) left.push(object);
  }
  return left;
}
