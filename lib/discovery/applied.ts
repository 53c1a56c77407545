import type { Cluster } from "../cluster/cluster";
import type { Read } from "../cluster/resource";
import type { KubeObject, ObjectRef } from "../manifest/identity";
import { noting, provenanceOf, withProvenance } from "../manifest/provenance";
import { appliedPartOf, shapeOfKind, withoutUnknownFields } from "../plan";
import { manifestIn, traceOf, type Trace } from "./trace";

/** The object, under the version in which it will be compared. */
export function refToCompare({ ref, lastApplied }: Trace): ObjectRef {
  return lastApplied ? { ...ref, apiVersion: lastApplied.apiVersion } : ref;
}

/** From its kind's list, if the caller tracks it. */
export function readTracked(cluster: Cluster, ref: ObjectRef): Promise<Read> {
  const tracking = cluster.track(ref, () => undefined);
  return tracking.current().finally(() => tracking.stop());
}

/** Whether a manifest that was read from this object is still what its deployer last applied. */
export function stillSpeaksFor(manifest: KubeObject, trace: Trace | null): boolean {
  const { evidence, manager, stamp, uid } = provenanceOf(manifest).applied ?? {};
  if (evidence === "last-applied") return trace?.lastApplied?.stamp === stamp;
  if (!trace || trace.uid !== uid) return false;
  // A deployer's entry goes when others have taken the last of its fields.
  return trace.applier ? trace.applier.manager === manager && trace.applier.stamp === stamp : !trace.lastApplied;
}

/**
 * The manifest of an object that no Helm record holds, or null if it has gone or changed meanwhile. `held` is the one
 * that was read before, which knows values that others may have overwritten since. Throws if the object cannot be read.
 */
export async function appliedManifestOf(
  cluster: Cluster,
  trace: Trace,
  held: KubeObject | undefined,
): Promise<KubeObject | null> {
  if (held && stillSpeaksFor(held, trace)) return held;
  const { ref, lastApplied } = trace;
  const stated = lastApplied && manifestIn(lastApplied.text, ref);
  const resolution = stated && (await cluster.resolve(stated));
  if (!resolution || resolution.kind === "unserved") return fromOwnership(cluster, trace);
  const shape = shapeOfKind(resolution.kind === "served" ? resolution.openApi : null, stated);
  const { manager, stamp } = lastApplied;
  const metadata = { ...stated.metadata, ...(ref.namespace !== null && { namespace: ref.namespace }) };
  // Anyone can write the annotation, so whatever it says of its own provenance is dropped.
  return withProvenance(withoutUnknownFields({ ...stated, metadata }, shape), {
    applied: { evidence: "last-applied", manager, stamp },
  });
}

async function fromOwnership(cluster: Cluster, { ref, uid, applier, object }: Trace): Promise<KubeObject | null> {
  if (!applier) return null;
  let read: Read = object ? { kind: "found", object } : await readTracked(cluster, ref);
  // The object's watch is not the one that told of the change.
  const isBehind = read.kind !== "found" || traceOf(read.object)?.applier?.stamp !== applier.stamp;
  if (isBehind) read = await cluster.read(ref);
  if (read.kind === "failed") throw new Error(read.message);
  const now = read.kind === "found" ? traceOf(read.object) : null;
  if (read.kind === "missing" || now?.uid !== uid || !now.applier) return null;

  const resolution = await cluster.resolve(ref);
  if (resolution.kind === "failed") throw new Error(resolution.message);
  const shape = shapeOfKind(resolution.kind === "served" ? resolution.openApi : null, ref);
  const { manifest, unknown } = appliedPartOf(read.object, shape, now.applier.manager);
  return noting(manifest, {
    applied: { evidence: "managed-fields", ...now.applier, uid, ...(unknown.length > 0 && { unknown }) },
  });
}
